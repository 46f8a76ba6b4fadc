"""Checks one program, whose first line is `// expect: KIND` or `// expect: clean`.

Each line that ends in `// BUG` must be named by a finding of that kind, and each that ends in `// ALSO KIND` by one
that follows from the bug. Each finding must name such a line.
A line `// flags: FLAGS` adds to the compiler's flags.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

lockstep, program = sys.argv[1], Path(sys.argv[2])
lines = program.read_text().splitlines()
kind = lines[0].removeprefix("// expect: ")
flags = [flag for line in lines if line.startswith("// flags: ") for flag in line.split()[2:]]
with tempfile.TemporaryDirectory() as folder:
    report = Path(folder, "report.json")
    command = [lockstep, "check", "--json", report, program, "-lcublas", *flags]
    status = subprocess.run(command, check=False).returncode
    findings = json.loads(report.read_text())["findings"]

marks = [(number, re.search(r"// (?:BUG|ALSO ([\w-]+))$", line)) for number, line in enumerate(lines, 1)]
marked = {(mark[1] or kind, number) for number, mark in marks if mark}
assert bool(marked) == (kind != "clean")
named = [{(finding["kind"], at["line"]) for at in finding["locations"]} for finding in findings]
missed = marked.difference(*named)
# Which side of a race runs first varies, and a read that does finds nothing written.
possible = marked | {("uninitialized", number) for each, number in marked if each == "race"}
extra = [finding for finding, own in zip(findings, named, strict=True) if not own & possible]
assert (status, missed, extra) == (int(bool(marked)), set(), []), f"status {status}, missed {missed}, extra {extra}"
