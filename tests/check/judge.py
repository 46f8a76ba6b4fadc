"""Checks one program, whose first line is `// expect: KIND` or `// expect: clean`.

Each line that ends in `// BUG` must be named by a finding of that kind, and each that ends in `// ALSO KIND` by one of
another. After a colon, either may give words of that finding's advice. Each finding must name such a line.
A line `// flags: FLAGS` adds to the compiler's flags. A program that uses the macro CURED is also checked with that set
to 1, and must then have no finding and exit with 0.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def check(lockstep, program, *more_flags):
    """Returns the finished process and its findings."""
    flags = " ".join(re.findall(r"(?m)^// flags: (.*)", program.read_text())).split()
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [lockstep, "check", "--json", report, program, "-lcublas", *flags, *more_flags]
        done = subprocess.run(command, check=False, capture_output=True, text=True, errors="replace")
        assert report.exists(), done.stderr
        return done, json.loads(report.read_text())["findings"]


def judge(lockstep, program):
    lines = program.read_text().splitlines()
    kind = lines[0].removeprefix("// expect: ")
    has_twin = any("CURED" in line for line in lines)
    done, findings = check(lockstep, program, *["-DCURED=0"] * has_twin)
    print(done.stdout, done.stderr)

    marks = [(number, re.search(r"// (?:BUG|ALSO ([\w-]+))(?:: (.*))?$", line)) for number, line in enumerate(lines, 1)]
    marked = {(mark[1] or kind, number): mark[2] or "" for number, mark in marks if mark}
    assert bool(marked) == (kind != "clean")
    named = [({(finding["kind"], at["line"]) for at in finding["locations"]}, finding) for finding in findings]
    missed = {
        place: advice
        for place, advice in marked.items()
        if not any(place in places and advice in finding["cause"] for places, finding in named)
    }
    extra = [finding for places, finding in named if not places & marked.keys()]
    status = done.returncode
    assert (status, missed, extra) == (int(bool(marked)), {}, []), f"status {status}, missed {missed}, extra {extra}"
    if has_twin:
        done, _ = check(lockstep, program, "-DCURED=1")
        assert done.returncode == 0, f"once cured, status {done.returncode}\n{done.stdout}{done.stderr}"


if __name__ == "__main__":
    judge(sys.argv[1], Path(sys.argv[2]))
