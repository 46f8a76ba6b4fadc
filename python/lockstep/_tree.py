"""Where Lockstep's files are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_IN_WHEEL = PACKAGE / "tree" / "lib" / "lockstep"

TOOLKIT = _IN_WHEEL if _IN_WHEEL.is_dir() else PACKAGE.parent.parent
TOOLS = TOOLKIT / "bin"
HEADERS = TOOLKIT / "include"
LIBRARIES = TOOLKIT / "lib64"
LIBDEVICE = TOOLKIT / "libdevice.bc"


def put_first(variable: str, folder: Path) -> None:
    """Puts a folder at the head of a search path, for child processes."""
    rest = [each for each in os.environ.get(variable, "").split(os.pathsep) if each not in ("", str(folder))]
    os.environ[variable] = os.pathsep.join([str(folder), *rest])
