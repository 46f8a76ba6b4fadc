"""What `import lockstep` does."""

import os
import sys

from . import _imports, _tree

# The module that adapts each framework, by the module whose import calls for it.
_ADAPTERS = {
    "torch": "pytorch",
    "triton": "triton",
    "numba.cuda": "numba",
    "cuda.bindings": "cuda_bindings",
    "cuda.pathfinder": "cuda_pathfinder",
    "cupy": "cupy",
    "tinygrad": "tinygrad",
}


def _become_the_toolkit() -> None:
    """As `lockstep env` does, but it leaves alone what the host's compiler finds."""
    for variable in ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"):
        os.environ[variable] = str(_tree.TOOLKIT)
    os.environ["CUDACXX"] = str(_tree.TOOLS / "nvcc")
    _tree.put_first("PATH", _tree.TOOLS)
    _tree.put_first("LD_LIBRARY_PATH", _tree.LIBRARIES)
    _tree.put_first("PYTHONPATH", _tree.PACKAGE / "startup")
    # Some pools of workers pass this on in its place.
    if str(_tree.PACKAGE / "startup") not in sys.path:
        sys.path.insert(1, str(_tree.PACKAGE / "startup"))
    # Or on some hosts of notebooks, `%%cuda` installs NVIDIA's toolkit.
    os.environ["NVCC4JUPYTER_NO_SETUP"] = "1"


def activate() -> None:
    if os.environ.get("LOCKSTEP_BACKEND") == "gpu":
        return
    if early := [name for name in _ADAPTERS if name in sys.modules]:
        raise ImportError(
            f"lockstep must be imported before {early[0]}: restart Python and import it first, or use `lockstep python`"
        )
    _become_the_toolkit()

    def adapt(name: str) -> None:
        __import__(f"{__package__}.frameworks.{name}", fromlist=["adapt"]).adapt()

    for module, adapter in _ADAPTERS.items():
        _imports.before(module, lambda _, adapter=adapter: adapt(adapter))  # type: ignore[misc]

    from . import _libraries

    _libraries.keep_vendors_out()
    if os.environ.get("LOCKSTEP_OBSERVE"):
        from . import _lines

        _lines.follow()
