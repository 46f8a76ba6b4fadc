"""Has `pip install` and `pip wheel` build Lockstep, and put its tree in the wheel."""

import os
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class TreeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # pip hides the user's packages by these, and the build needs pip itself.
        environment = {name: os.environ[name] for name in os.environ.keys() - {"PYTHONPATH", "PYTHONNOUSERSITE"}}
        subprocess.run([Path(self.root, "do"), "tree"], check=True, env=environment)
        made = Path(self.root, "build/package/wheel")
        build_data["pure_python"] = False
        build_data["tag"] = (made / "tag").read_text()
        for module in (made / "tree/lib/lockstep/python").iterdir():
            build_data["force_include"][str(module)] = module.name
        build_data["force_include"][str(made / "tree")] = "lockstep/tree"
        build_data["shared_scripts"][str(made / "lockstep")] = "lockstep"
        build_data["extra_metadata"][str(made / "tree/share/doc/lockstep/licences")] = "licences"
