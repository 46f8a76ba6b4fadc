"""cuda-bindings. Its driver, NVRTC and NVVM modules call Lockstep's libraries as they are.

Its runtime module has NVIDIA's runtime linked in, so that one is replaced by the little that frameworks take from it.
"""

import ctypes
import enum
from types import ModuleType
from typing import Any

from .. import _imports, _libraries

_LARGEST_ERROR = 999


def adapt() -> None:
    _imports.replace("cuda.bindings.runtime", _fill_runtime)
    for name in ("cyruntime", "_internal.runtime", "_internal.runtime_ptds", "_bindings.cyruntime"):
        _imports.refuse_vendors(f"cuda.bindings.{name}")


def _fill_runtime(module: ModuleType) -> None:
    cudart = _libraries.load("cudart")
    cudart.cudaGetErrorName.restype = ctypes.c_char_p
    names = {cudart.cudaGetErrorName(code).decode(): code for code in range(_LARGEST_ERROR + 1)}
    errors: Any = enum.IntEnum("cudaError_t", {name: code for name, code in names.items() if name.startswith("cuda")})  # type: ignore[misc]
    rounding = ["cudaRoundNearest", "cudaRoundZero", "cudaRoundPosInf", "cudaRoundMinInf"]

    def version() -> tuple[Any, int]:
        number = ctypes.c_int()
        return errors(cudart.cudaRuntimeGetVersion(ctypes.byref(number))), number.value

    def lack(name: str) -> None:
        raise AttributeError(f"Lockstep's cuda.bindings.runtime has no {name}; cuda.bindings.driver is whole")

    vars(module).update(
        cudaError_t=errors,
        cudaRoundMode=enum.IntEnum("cudaRoundMode", rounding, start=0),  # type: ignore[misc]
        getLocalRuntimeVersion=version,
        cudaRuntimeGetVersion=version,
        __getattr__=lack,
    )
