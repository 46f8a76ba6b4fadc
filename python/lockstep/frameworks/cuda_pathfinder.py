"""cuda-pathfinder, through which Numba, CuPy and cuda-bindings look for a toolkit. It finds only Lockstep's."""

from types import ModuleType
from typing import Any

from .. import _imports, _libraries, _tree


def adapt() -> None:
    _imports.after("cuda.pathfinder", _find_ours)


def _find_ours(module: ModuleType) -> None:
    pathfinder: Any = module

    def load_library(name: str) -> Any:
        name = {"nvml": "nvidia-ml"}.get(name, name)
        if not (path := _libraries.path_of(name)):
            raise pathfinder.DynamicLibNotFoundError(f"Lockstep has no lib{name}, and does not load NVIDIA's")
        return pathfinder.LoadedDL(str(path), False, _libraries.load(name)._handle, "Lockstep")

    def find_headers(name: str) -> str | None:
        folder = _tree.HEADERS / "cccl" if name == "cccl" else _tree.HEADERS
        return str(folder) if folder.is_dir() else None

    def locate_headers(name: str) -> Any:
        folder = find_headers(name)
        return folder and pathfinder.LocatedHeaderDir(folder, "Lockstep")

    def find_tool(name: str) -> str | None:
        return str(_tree.TOOLS / name) if (_tree.TOOLS / name).exists() else None

    def find_archive(name: str) -> str:
        if not (archive := _tree.LIBRARIES / f"lib{name}.a").exists():
            raise pathfinder.StaticLibNotFoundError(f"Lockstep has no lib{name}.a")
        return str(archive)

    def find_bitcode(name: str) -> str:
        if name != "device":
            raise pathfinder.BitcodeLibNotFoundError(f"Lockstep has no bitcode library named {name}")
        return str(_tree.LIBDEVICE)

    vars(module).update(
        load_nvidia_dynamic_lib=load_library,
        find_nvidia_header_directory=find_headers,
        locate_nvidia_header_directory=locate_headers,
        find_nvidia_binary_utility=find_tool,
        find_static_lib=find_archive,
        find_bitcode_lib=find_bitcode,
    )
