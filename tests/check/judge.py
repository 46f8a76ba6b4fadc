"""Checks one program, whose first line is `// expect: KIND` or `// expect: clean`.

A program with a bug must fail with a finding of that kind at a line that ends in `// BUG`.
A line `// flags: FLAGS` adds to the compiler's flags.
"""

import json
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

if kind == "clean":
    assert (status, findings) == (0, [])
else:
    marked = {number for number, line in enumerate(lines, 1) if line.endswith("// BUG")}
    named = {at["line"] for finding in findings if finding["kind"] == kind for at in finding["locations"]}
    assert status == 1 and marked & named, (status, marked, named)
