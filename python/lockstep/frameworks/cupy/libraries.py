"""Builds what CuPy's wheel needs beside itself: two of its modules, and libraries with NVIDIA's names."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from ... import _cache, _elf, _libraries

_CUB = Path(__file__).parent / "cub.pyx"
_SETTINGS = "CUPY_CUDA_VERSION=13000,CUPY_HIP_VERSION=0,CUPY_USE_CUDA_PYTHON=False"

# Lockstep's have other versions in their names. By the module that links each.
_LINKED = {
    "cupy_backends/cuda/libs/cublas": "libcublas.so.13",
    "cupy_backends/cuda/libs/curand": "libcurand.so.10",
    "cupy/cuda/cufft": "libcufft.so.12",
}


def _python(*arguments: str | Path, folder: Path) -> None:
    run = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    if run.returncode:
        raise ImportError(f"Lockstep could not build its part of CuPy, for which it needs pip:\n{run.stderr[-4000:]}")


def _build_modules(folder: Path, version: str) -> None:
    print("lockstep: fetching CuPy's source with pip, to compile one module of it, once", file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _python("-m", "pip", "download", "--no-deps", "--no-binary=cupy", f"cupy=={version}", folder=scratch)
        shutil.unpack_archive(next(scratch.glob("*.tar.gz")), scratch)
        source = scratch / f"cupy-{version}"
        _python("-m", "pip", "install", "--no-deps", "--target=.", "Cython==3.2.*", folder=source)
        shutil.copy(_CUB, source / "cupy/cuda")
        for module in (source / "cupy_backends/cuda/api/runtime.pyx", source / "cupy/cuda/cub.pyx"):
            _python("-m", "cython", "-3", "--cplus", "-E", _SETTINGS, module, folder=source)
            flags = ["-O1", "-w", f"-I{sysconfig.get_path('include')}", f"-I{source / 'cupy/_core/include'}"]
            _cache.compile_library(folder / f"{module.stem}.so", module.with_suffix(".cpp"), *flags)


def _build_alias(folder: Path, module: Path, soname: str) -> None:
    """It brings ours, and adds the names that end in _v2, which our headers do without."""
    name = soname.removeprefix("lib").partition(".")[0]
    ours = _elf.symbols(Path(str(_libraries.path_of(name))))
    lines = []
    for wanted in _elf.symbols(module):
        if wanted.startswith(name) and wanted not in ours and (plain := wanted.replace("_v2", "")) in ours:
            lines.append(f"void {plain}(void); static void* find_{plain}(void) {{ return {plain}; }}")
            lines.append(f'void {wanted}(void) __attribute__((ifunc("find_{plain}")));')
    (folder / f"{name}.c").write_text("\n".join(lines))
    _cache.compile_library(folder / soname, folder / f"{name}.c", "-Xlinker=--no-as-needed", f"-l{name}")


def load(packages: Path, version: str) -> Path:
    """Gives the folder of the modules."""
    modules = {next(packages.glob(f"{module}.*.so")): soname for module, soname in _LINKED.items()}

    def build(draft: Path) -> None:
        _build_modules(draft, version)
        for module, soname in modules.items():
            _build_alias(draft, module, soname)

    folder = _cache.folder("cupy", [*modules, _CUB], build)
    for name in ("cudart", "cusolver", "cusparse", "nccl"):
        _libraries.load(name)
    for soname in _LINKED.values():
        _libraries.load_stand_in(folder / soname)
    return folder
