import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent / "scripts"

# Runs a script, and then leaves the list of the files that the process has mapped.
_WATCHED = """
import os, runpy, sys
sys.argv[:] = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
open(os.environ["MAPS"], "w").write(open("/proc/self/maps").read())
"""
_CUDA = re.compile(r"/(lib(cu(?!rl)|nv|nccl|npp|torch_cuda|c10_cuda)|_internal/runtime|cub\.|thrust\.|_generator_api)")


@pytest.fixture(scope="session")
def lockstep(tmp_path_factory):
    """Runs the command, with this environment's Python and caches of its own."""
    folder = tmp_path_factory.mktemp("caches")
    # PyTorch's device takes a while to compile, so the suites share that cache.
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "LOCKSTEP_CACHE_DIR": str(Path(sys.prefix) / "lockstep-cache"),
        "TRITON_HOME": str(folder),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(*arguments, cwd=SCRIPTS, **variables):
        command = [os.environ["LOCKSTEP"], *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, env=environment | variables, capture_output=True, text=True)

    return run


@pytest.fixture
def script(lockstep, tmp_path):
    """Gives what a script prints. It must succeed, and load no CUDA library but Lockstep's."""

    def run(*arguments, **variables):
        maps = tmp_path / "maps"
        result = lockstep("python", "-c", _WATCHED, *arguments, MAPS=str(maps), **variables)
        assert result.returncode == 0, result.stderr
        files = {line.split(maxsplit=5)[-1] for line in maps.read_text().splitlines()}
        cuda = {file for file in files if _CUDA.search(file)}
        assert {file for file in cuda if not re.search("/lib/lockstep/|/lockstep-cache/", file)} == set()
        return result.stdout

    return run
