"""numba-cuda, on Lockstep's libNVVM, and without the headers and the math library of NVIDIA's that it would take."""

import functools
import os
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import _imports, _tree

VERSIONS = ("0.30",)


def adapt() -> None:
    if os.environ.get("NUMBA_ENABLE_CUDASIM") == "1":
        return
    _imports.require_version("numba-cuda", VERSIONS)
    # The driver's linker does all that there is to do here.
    warnings.filterwarnings("ignore", "cuda.bindings.nvjitlink is not available")
    _imports.after("numba.cuda.cuda_paths", _find_ours)
    _imports.after("numba.cuda.cudadrv.nvrtc", _drop_its_headers)
    if os.environ.get("LOCKSTEP_OBSERVE"):
        _imports.after("numba.cuda.decorators", _keep_lines)


def _find_ours(paths: ModuleType) -> None:
    vars(paths).update(
        _get_libdevice_path_decision=lambda: ("Lockstep", str(_tree.LIBDEVICE)),
        _get_cudalib_dir_path_decision=lambda: ("Lockstep", str(_tree.LIBRARIES)),
        _get_static_cudalib_dir_path_decision=lambda: ("Lockstep", str(_tree.LIBRARIES)),
    )


def _drop_its_headers(nvrtc: ModuleType) -> None:
    options, theirs = nvrtc.ProgramOptions, Path(str(nvrtc.__file__)).parent.parent / "include"

    def without(*, include_path: list[str], **rest: Any) -> Any:
        return options(include_path=[each for each in include_path if Path(each).parent != theirs], **rest)

    vars(nvrtc).update(ProgramOptions=without)


def _keep_lines(decorators: ModuleType) -> None:
    jit = decorators.jit

    @functools.wraps(jit)
    def with_lines(*arguments: Any, **options: Any) -> Any:
        return jit(*arguments, **{"lineinfo": not options.get("debug"), **options})

    vars(decorators).update(jit=with_lines)
