"""Folders of compiled code in Lockstep's cache, which `lockstep cache clear` removes."""

import atexit
import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from . import _tree


def _lasting_root() -> Path | None:
    if os.environ.get("LOCKSTEP_CACHE") in ("off", "0", "false", "no"):
        return None
    chosen = os.environ.get("LOCKSTEP_CACHE_DIR")
    root = Path(chosen or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lockstep") / "python"
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    # It holds code that will be run.
    is_private = root.stat().st_uid == os.geteuid() and not root.stat().st_mode & 0o022
    return root.resolve() if is_private and os.access(root, os.W_OK) else None


@functools.cache
def _root() -> Path:
    if lasting := _lasting_root():
        return lasting
    passing, owner = tempfile.mkdtemp(prefix="lockstep-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(passing, ignore_errors=True)

    return Path(passing)


def _place(name: str, facts: object) -> Path:
    return _root() / f"{name}-{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}"


def for_framework(name: str) -> Path:
    """For a framework's own cache. What it compiles with Lockstep must not be found on a GPU, or by another tool."""
    return _place(name, [_tree.TOOLKIT, _tree.LIBDEVICE.stat().st_mtime_ns, os.environ.get("LOCKSTEP_BUILD_FOR_CHECK")])


def folder(name: str, inputs: Iterable[Path], build: Callable[[Path], None]) -> Path:
    """What `build` leaves in an empty folder. It is built again when one of the input files changes."""
    root = _root()
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in (*inputs, _tree.LIBDEVICE)]
    result = _place(name, facts)
    if not result.is_dir():
        # A test runner's workers all come here at once.
        with open(root / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not result.is_dir():
                with tempfile.TemporaryDirectory(dir=root) as scratch:
                    draft = Path(scratch) / "draft"
                    draft.mkdir()
                    build(draft)
                    draft.rename(result)
    return result


def compile_library(output: Path, *arguments: str | Path) -> None:
    """Its name is its soname."""
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("NVCC_", "LOCKSTEP_BUILD"))
    }
    flags = ["-shared", "-Xcompiler=-fPIC,-g0", f"-Xlinker=-soname={output.name}", "-o", str(output)]
    command = [str(_tree.TOOLS / "nvcc"), *flags, *map(str, arguments)]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if run.returncode:
        raise ImportError(f"Lockstep could not compile its {output.name}:\n{run.stderr[-4000:]}")
