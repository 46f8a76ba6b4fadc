"""CuPy's sorts, by NumPy's, which are as stable and order NaNs alike."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any


def _array(pointer: int, dtype: Any, shape: Sequence[int]) -> Any:
    import cupy

    return cupy.ndarray(shape, dtype, cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(pointer, 0, None), 0))


def sort(dtype: Any, data: int, keys: int, shape: Sequence[int]) -> None:
    if all(shape):
        values = _array(data, dtype, shape).get()
        values.sort(kind="stable")
        _array(data, dtype, shape).set(values)


def argsort(dtype: Any, indices: int, data: int, keys: int, shape: Sequence[int]) -> None:
    if all(shape):
        _array(indices, "intp", shape).set(_array(data, dtype, shape).get().argsort(kind="stable"))


def lexsort(dtype: Any, indices: int, keys: int, key_count: int, count: int) -> None:
    import numpy

    if count:
        _array(indices, "intp", (count,)).set(numpy.lexsort(_array(keys, dtype, (key_count, count)).get()))


def fill(module: ModuleType) -> None:
    vars(module).update(available=True, get_build_version=lambda: 0, sort=sort, argsort=argsort, lexsort=lexsort)
