"""CuPy's wheel, but for its five modules that have NVIDIA's runtime linked in."""

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from ... import _cache, _imports
from . import libraries, thrust

VERSIONS = ("14.2",)
_DISTRIBUTION = "cupy-cuda13x"


def adapt() -> None:
    version = _imports.require_version(_DISTRIBUTION, VERSIONS)
    folder = libraries.load(Path(sys.modules["cupy"].__path__[0]).parent, version)
    for name in ("cupy_backends.cuda.api.runtime", "cupy.cuda.cub"):
        _imports.redirect(name, folder / f"{name.rpartition('.')[2]}.so")
    _imports.replace("cupy.cuda.thrust", thrust.fill)
    _imports.replace("cupy.random._generator_api", _fill_generators)
    _imports.refuse_vendors("cupy.cuda.jitify")
    # CUB's kernels would only take longer to compile than CuPy's own.
    os.environ.setdefault("CUPY_ACCELERATORS", "")
    os.environ.setdefault("CUPY_CACHE_DIR", str(_cache.for_framework("cupy-kernels")))
    if os.environ.get("LOCKSTEP_OBSERVE"):
        os.environ.setdefault("CUPY_CACHE_SAVE_CUDA_SOURCE", "1")
        # So that each array's bounds are known.
        _imports.after("cupy", lambda cupy: cupy.cuda.set_allocator(cupy.cuda.malloc_async))


class _Sampler:
    """What `choice` takes distinct indices from."""

    num_rounds = 24

    def __init__(self, population: int, keys: Any) -> None:
        self._population, self._keys = population, keys

    def __call__(self, count: int) -> Any:
        import cupy
        import numpy

        return cupy.asarray(numpy.random.default_rng(self._keys).choice(self._population, count, replace=False))


def _fill_generators(module: ModuleType) -> None:
    def refuse(*_: Any, **__: Any) -> None:
        raise NotImplementedError("Lockstep lacks cupy.random.Generator; cupy.random's functions and RandomState work")

    vars(module).update(
        FeistelBijection=_Sampler,
        Generator=type("Generator", (), {"__init__": refuse}),
        init_curand=refuse,
        random_raw=refuse,
    )
