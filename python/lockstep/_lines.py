"""Tells `lockstep check` and `profile` which line of the user's each thread has come to. See abi/script.h."""

import ctypes
import functools
import os
import sys
import sysconfig
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from . import _tree


class _ScriptLine(ctypes.Structure):
    _fields_ = [("file", ctypes.c_char_p), ("line", ctypes.c_uint32)]


@functools.cache
def _is_users(file: str) -> bool:
    libraries = (sysconfig.get_path("stdlib"), str(_tree.PACKAGE))
    return not (file.startswith(libraries) or "-packages/" in file or "/torchinductor_" in file) and os.path.isfile(
        file
    )


@functools.cache
def _record(file: str, line: int) -> Any:
    """The tools keep its address, and the cache keeps it alive."""
    record = _ScriptLine(os.fsencode(os.path.abspath(file)), line)
    # The interpreter frees what it can as it exits, which is before the tools report.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(record))
    return ctypes.byref(record)


def follow() -> None:
    # This kind of library is called without giving up the interpreter's lock.
    set_line = ctypes.PyDLL(str(_tree.LIBRARIES / "libcuda-script.so"), ctypes.RTLD_GLOBAL)[
        "__cudaLockstepSetScriptLine"
    ]

    def on_step(frame: FrameType, event: str, _: object) -> Callable[..., Any]:
        at: FrameType | None = frame
        if event == "return":
            at = frame.f_back
            while at and not _is_users(at.f_code.co_filename):
                at = at.f_back
        if at and at.f_lineno:
            set_line(_record(at.f_code.co_filename, at.f_lineno))
        return on_step

    def on_call(frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        return on_step if _is_users(frame.f_code.co_filename) else None

    threading.settrace(on_call)
    sys.settrace(on_call)
    # Those that are running already, where a script imports this itself.
    frame: FrameType | None = sys._getframe()
    while frame:
        frame.f_trace = on_call(frame, "call", None)
        frame = frame.f_back
