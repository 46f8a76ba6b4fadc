"""Python runs this as it starts, if its folder is in PYTHONPATH. So scripts and their children get Lockstep."""

import importlib.machinery
import importlib.util
import os
import sys


def _run(spec: importlib.machinery.ModuleSpec | None) -> None:
    if spec and spec.loader:
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


_folder = os.path.dirname(__file__)
if sys.version_info >= (3, 10):  # noqa: UP036
    _run(importlib.machinery.PathFinder.find_spec("lockstep", [os.path.dirname(os.path.dirname(_folder))]))
else:
    sys.stderr.write("lockstep: warning: this Python runs without Lockstep, which needs 3.10 or later\n")
# The one that this hides.
_others = [each for each in sys.path if not each.endswith(os.path.join("lockstep", "startup"))]
_run(importlib.machinery.PathFinder.find_spec("sitecustomize", _others))
