"""Loads Lockstep's libraries, and keeps NVIDIA's from being loaded."""

import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import _imports, _tree

if TYPE_CHECKING:
    import ctypes

_VENDORS = re.compile(
    r"lib(cuda|cudart|cublas|cublasLt|cufft\w*|curand|cusolver\w*|cusparse\w*|cudnn\w*|cutensor\w*|cupti|cufile\w*|nccl"
    r"|nvrtc[-\w]*|nvvm|nvJitLink|nvfatbin|nvidia-[-\w]+|nvshmem\w*|nvToolsExt|nvperf\w*|nvjpeg|npp\w+)\.so[.\d]*"
)


def path_of(name: str) -> Path | None:
    """Of Lockstep's library of a name such as "cublas", if it has one."""
    return min(_tree.LIBRARIES.glob(f"lib{name}.so.*"), default=None)


def load(name: str) -> "ctypes.CDLL":
    """From then on the system's loader also gives it to whatever asks by name."""
    import ctypes

    return ctypes.CDLL(f"lib{name}.so")


def load_stand_in(file: Path) -> None:
    """One that only has the name of a library of NVIDIA's."""
    import _ctypes

    _ctypes.dlopen(str(file))  # type: ignore[attr-defined]


def _redirect(ctypes_module: ModuleType) -> None:
    dlopen = ctypes_module._dlopen

    def open_ours(file: Any, *rest: Any) -> Any:
        if file and (match := _VENDORS.fullmatch(os.path.basename(os.fsdecode(file)))):
            if not (ours := path_of(match[1])):
                raise OSError(f"{file}: Lockstep has no lib{match[1]}, and does not load NVIDIA's")
            file = str(ours)
        return dlopen(file, *rest)

    ctypes_module._dlopen = open_ours  # type: ignore[attr-defined]


def keep_vendors_out() -> None:
    """Frameworks look in many places for NVIDIA's libraries, and open what they find through ctypes."""
    if "ctypes" in sys.modules:
        _redirect(sys.modules["ctypes"])
    else:
        _imports.after("ctypes", _redirect)
