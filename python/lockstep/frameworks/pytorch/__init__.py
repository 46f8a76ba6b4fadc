"""PyTorch's `cuda` device, on its CPU build or its CUDA build. Neither build's CUDA code is loaded."""

import os
import sys
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

from ... import _cache, _imports, _tree
from . import libraries

VERSIONS = ("2.13", "2.16")


def adapt() -> None:
    _imports.require_version("torch", VERSIONS)
    folder = Path(sys.modules["torch"].__path__[0])
    backend = libraries.load(folder)

    os.environ.setdefault("TORCH_EXTENSIONS_DIR", str(_cache.for_framework("torch-extensions")))
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(_cache.for_framework("torchinductor_")))
    warnings.filterwarnings("ignore", "PyTorch was compiled without cuDNN")

    def bind(module: ModuleType) -> None:
        from . import bindings

        bindings.complete(module, backend)

    def register(_: ModuleType) -> None:
        from . import operators, storages

        if not libraries.is_cuda_build(folder):
            storages.allow(backend)
        operators.register()
        backend.lockstep_register_operators()

    _imports.after("torch.version", lambda version: setattr(version, "cuda", "13.0"))
    _imports.after("torch._C", bind)
    _imports.after("torch", register)
    _imports.after("torch._native.registry", _keep_the_cpus_operators)
    _imports.before("torch.distributed.distributed_c10d", _hide_nccl)
    _imports.after("torch.utils.cpp_extension", _compile_quickly)
    _imports.after("torch._inductor.config", _configure_inductor)
    _imports.after("torch._inductor.compile_fx", _capture_no_graphs)


def _keep_the_cpus_operators(registry: ModuleType) -> None:
    """PyTorch would put kernels in Triton and the like in place of some."""
    vars(registry).update(_register_all_overrides=lambda: None)


def _hide_nccl(_: ModuleType) -> None:
    """As in a build without it."""
    bindings = vars(sys.modules["torch._C._distributed_c10d"])
    for name in [name for name in bindings if name.startswith("ProcessGroupNCCL")]:
        del bindings[name]


def _compile_quickly(extensions: ModuleType) -> None:
    """`load` and `load_inline` give their C++ to Lockstep's nvcc too, which precompiles PyTorch's headers."""
    write = extensions._write_ninja_file

    def write_for_nvcc(path: str, **rest: Any) -> None:
        compiler = extensions.get_cxx_compiler
        if rest["with_cuda"] and rest["library_target"] and "CXX" not in os.environ:
            vars(extensions).update(get_cxx_compiler=lambda: str(_tree.TOOLS / "nvcc"))
            for flags in ("cflags", "ldflags"):
                rest[flags] = ["-forward-unknown-to-host-compiler", *rest[flags]]
        try:
            write(path=path, **rest)
        finally:
            vars(extensions).update(get_cxx_compiler=compiler)

    vars(extensions).update(_write_ninja_file=write_for_nvcc)


def _capture_no_graphs(compiler: ModuleType) -> None:
    """Inductor's graphs are built on the insides of the caching allocator, and only save time."""
    vars(compiler).update(cudagraphify=lambda model, *_, **__: model)


def _configure_inductor(config: ModuleType) -> None:
    # That launcher is part of the CUDA build's own code.
    config.use_static_cuda_launcher = False  # type: ignore[attr-defined]
    config.use_static_triton_launcher = False  # type: ignore[attr-defined]
