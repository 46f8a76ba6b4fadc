"""tinygrad needs only to be pointed at its CUDA device, since it would try its own driver for NVIDIA's GPUs first."""

import os

from .. import _cache, _imports

VERSIONS = ("0.14",)


def adapt() -> None:
    _imports.require_version("tinygrad", VERSIONS)
    os.environ.setdefault("DEV", "CUDA")
    os.environ.setdefault("CACHEDB", str(_cache.for_framework("tinygrad") / "cache.db"))
