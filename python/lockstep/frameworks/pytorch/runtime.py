"""CUDA's runtime API, for the parts of PyTorch that are written in Python here."""

import ctypes
from typing import Any

from ... import _libraries

_cudart = _libraries.load("cudart")
_cudart.cudaGetErrorString.restype = ctypes.c_char_p


def status(function: str, *arguments: Any) -> int:
    """Python's integers are passed as 64 bits, which serves every integer and pointer."""
    return _cudart[function](*(ctypes.c_int64(each) if isinstance(each, int) else each for each in arguments))


def describe(error: int) -> str:
    return _cudart.cudaGetErrorString(int(error)).decode()


def call(function: str, *arguments: Any) -> None:
    if error := status(function, *arguments):
        import torch

        _cudart.cudaGetLastError()
        raise torch.AcceleratorError(f"CUDA error: {describe(error)}")


def ask(function: str, *arguments: Any) -> int:
    """For a function whose first parameter takes its answer, which is not negative."""
    answer = ctypes.c_uint64()
    call(function, ctypes.byref(answer), *arguments)
    return answer.value
