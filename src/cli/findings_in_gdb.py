"""Has gdb stop at each finding of the checker, in the user's own frame. `lockstep debug --check` loads it."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import gdb

# The checker calls the first when it has a new finding. A kernel's thread calls the second after each thing that is
# checked, and after each wait.
FOUND, GOES_ON = "__cudaLockstepFound", "lockstep_thread_goes_on"


def newest_finding() -> dict:
    file = max(Path(os.environ["LOCKSTEP_OBSERVE_FOLDER"]).glob(f"*-{gdb.selected_inferior().pid}.json"))
    return json.loads(file.read_bytes())["findings"][-1]


def describe(finding: dict) -> str:
    lines = [f"{finding['kind']}: {finding['message']}"]
    for note in finding["locations"]:
        file = unquote(note["file"]).removeprefix(f"{Path.cwd()}/")
        line = f"  {file}:{note['line']}: {note['label']}"
        for name in ("block", "thread"):
            if name in note:
                line += ", {} ({},{},{})".format(name, *note[name])
        lines.append(line)
    if finding["cause"]:
        lines.append(f"  likely cause: {finding['cause']}")
    return "".join(re.sub(r"[\x00-\x1f\x7f]", " ", line) + "\n" for line in lines)


def frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def index_in(frame: gdb.Frame, name: str) -> list[int] | None:
    try:
        return [int(frame.read_var(name, frame.block())[axis]) for axis in "xyz"]
    except (RuntimeError, ValueError):
        return None


def kernel_frame() -> gdb.Frame | None:
    """The innermost that the user wrote, if a kernel's thread is running."""
    return next((frame for frame in frames() if index_in(frame, "threadIdx")), None)


def host_frame(finding: dict) -> gdb.Frame | None:
    """One at a line that the finding names, on any thread, since a stream's work may run on another."""
    stopped = gdb.selected_thread()
    for note in finding["locations"]:
        for thread in (stopped, *gdb.selected_inferior().threads()):
            thread.switch()
            for frame in frames():
                place = frame.find_sal()
                if place.line == note["line"] and place.symtab:
                    if Path(place.symtab.filename).name == Path(unquote(note["file"])).name:
                        return frame
    stopped.switch()
    return None


class GoesOn(gdb.Breakpoint):
    """Waits for the guilty thread to be back in its own code."""

    def __init__(self, finding: dict, guilty: dict | None) -> None:
        super().__init__(GOES_ON, internal=True)
        self.silent = True
        self.findings = [finding]
        self.guilty = guilty

    def stop(self) -> bool:
        frame = kernel_frame()
        if not frame or not self.guilty:
            return bool(frame)
        return all(index_in(frame, f"{name}Idx") == self.guilty[name] for name in ("block", "thread"))


class Found(gdb.Breakpoint):
    def __init__(self) -> None:
        super().__init__(FOUND, internal=True)
        self.silent = True
        self.waiting: GoesOn | None = None

    def stop(self) -> bool:
        finding = newest_finding()
        # A barrier or a warp operation is judged while all its threads wait.
        guilty = next((note for note in finding["locations"] if "block" in note and "thread" in note), None)
        is_running = kernel_frame() is not None
        if not is_running and not (guilty and finding["kind"] in ("barrier", "warp-mask")):
            return True
        if self.waiting:
            self.waiting.findings.append(finding)
        else:
            self.waiting = GoesOn(finding, None if is_running else guilty)
        return False

    def show(self, event: gdb.StopEvent) -> None:
        hit = getattr(event, "breakpoints", ())
        if self in hit:
            findings = [newest_finding()]
            frame = host_frame(findings[0])
        elif self.waiting and self.waiting in hit:
            findings, frame = self.waiting.findings, kernel_frame()
            self.waiting.enabled = False
            self.waiting = None
        else:
            return
        gdb.write("".join(f"\n{describe(finding)}" for finding in findings) + "\n")
        if frame:
            frame.select()
            gdb.execute("frame")


def watch_checker(event: gdb.NewObjFileEvent) -> None:
    if "libcuda-check" in event.new_objfile.filename:
        gdb.events.new_objfile.disconnect(watch_checker)
        gdb.events.stop.connect(Found().show)


gdb.events.new_objfile.connect(watch_checker)
