"""Builds and loads what takes the place of PyTorch's CUDA libraries, and of those of NVIDIA's that it links."""

import ctypes
import sys
from pathlib import Path

from ... import _cache, _elf, _libraries, _tree

_SOURCES = Path(__file__).parent / "backend"
_BACKEND, _REFUSALS = "libtorch_cuda.so", "libc10_cuda.so"

# By the start of their functions' names.
_ABSENT = {"libcupti.so.13": "cupti", "libcudnn.so.9": "cudnn", "libcufile.so.0": "cuFile"}

# The CPU build has every header for CUDA but these, which its configuration would have written.
_CONFIGURED_HEADERS = {
    "c10/cuda/impl/cuda_cmake_macros.h": "#define C10_CUDA_BUILD_SHARED_LIBS\n",
    "ATen/cuda/CUDAConfig.h": "".join(
        f"#define AT_{part}_ENABLED() 0\n" for part in ("CUDNN", "CUSPARSELT", "HIPSPARSELT", "ROCM", "MAGMA")
    ),
}

_REFUSE = """#include <cxxabi.h>
#include <stdexcept>
#include <string>
#include <typeinfo>
[[noreturn]] static void refuse(const char* symbol) {
  const std::string name = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
  throw std::runtime_error("Lockstep does not implement PyTorch's " + name.substr(0, name.find('(')));
}
"""


def is_cuda_build(torch: Path) -> bool:
    return (torch / "lib" / _BACKEND).exists()


def _stand_in(index: int, name: str, symbol: _elf.Symbol) -> str:
    """A definition that lets the bindings load."""
    if symbol.is_function:
        return f'void f{index}() asm("{name}"); void f{index}() {{ refuse("{name}"); }}'
    if name.startswith("_ZTI"):
        return f'abi::__class_type_info t{index} asm("{name}") ("{name.removeprefix("_ZTI")}");'
    return f'void* d{index}[64] asm("{name}");'


def _imports_of(library: Path) -> list[str]:
    return [name for name, symbol in _elf.symbols(library).items() if not symbol.is_defined]


def _build_refusals(folder: Path, torch_libraries: Path) -> None:
    """For all that a CUDA build's bindings take from its CUDA libraries, and that the backend lacks."""
    lines = [_REFUSE]
    if is_cuda_build(torch_libraries.parent):
        wanted = _imports_of(torch_libraries / "libtorch_python.so")
        theirs: dict[str, _elf.Symbol] = {}
        for library in (torch_libraries / _REFUSALS, torch_libraries / _BACKEND, *torch_libraries.glob("*nvshmem.so")):
            theirs |= {name: symbol for name, symbol in _elf.symbols(library).items() if symbol.is_defined}
        for library in (folder / _BACKEND, torch_libraries / "libtorch_cpu.so", torch_libraries / "libc10.so"):
            for name, symbol in _elf.symbols(library).items():
                if symbol.is_defined:
                    theirs.pop(name, None)
        lines += [_stand_in(index, name, theirs[name]) for index, name in enumerate(wanted) if name in theirs]
        wanted += _imports_of(torch_libraries / "libtorch_cpu.so")
        for soname, prefix in _ABSENT.items():
            # Zero would mean success.
            source = folder / f"{prefix}.c"
            source.write_text(
                "".join(f"int {name}() {{ return 1; }}\n" for name in set(wanted) if name.startswith(prefix))
            )
            _cache.compile_library(folder / soname, source, "-cudart=none")
    (folder / "refusals.cpp").write_text("\n".join(lines))
    _cache.compile_library(folder / _REFUSALS, folder / "refusals.cpp", f"-L{folder}", "-ltorch_cuda")


def _build(folder: Path, torch: Path) -> None:
    print("lockstep: compiling the `cuda` device for this PyTorch, once", file=sys.stderr)
    for name, text in _CONFIGURED_HEADERS.items():
        (folder / "include" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "include" / name).write_text(text)
    # As one, since most of the time goes to PyTorch's headers.
    (folder / "all.cpp").write_text("".join(f'#include "{file.name}"\n' for file in sorted(_SOURCES.glob("*.cpp"))))
    # A conda package keeps its headers with the environment's.
    headers = next(each for each in (torch / "include", Path(sys.prefix) / "include") if (each / "ATen").is_dir())
    includes = [f"-I{each}" for each in (_SOURCES, folder / "include", headers, headers / "torch/csrc/api/include")]
    libraries = [f"-L{torch / 'lib'}", "-ltorch_cpu", "-lc10", "-lcublas"]
    _cache.compile_library(folder / _BACKEND, folder / "all.cpp", "-std=c++20", "-O1", *includes, *libraries)
    _build_refusals(folder, torch / "lib")


def load(torch: Path) -> ctypes.CDLL:
    """It must come before PyTorch's own libraries, which then find these under the names that they ask for."""
    inputs = [torch / "lib" / "libtorch_python.so", *sorted(_SOURCES.rglob("*.*"))]
    folder = _cache.folder("torch", inputs, lambda draft: _build(draft, torch))
    _libraries.load("cudart")
    for soname in _ABSENT:
        if (folder / soname).exists():
            _libraries.load_stand_in(folder / soname)
    # It brings the libraries that must be global, such as OpenMP's.
    ctypes.CDLL(str(torch / "lib" / "libtorch_global_deps.so"), ctypes.RTLD_GLOBAL)
    ctypes.CDLL(str(torch / "lib" / "libtorch_cpu.so"))
    backend = ctypes.PyDLL(str(folder / _BACKEND))
    ctypes.CDLL(str(folder / _REFUSALS))
    if not is_cuda_build(torch):
        # For extensions, which a CUDA build would have given these.
        _tree.put_first("LIBRARY_PATH", folder)
        _tree.put_first("CPATH", folder / "include")
    return backend
