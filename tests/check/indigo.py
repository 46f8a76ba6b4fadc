"""Scores `lockstep check` on the Indigo suite, whose files are named after their bugs.

Usage: indigo.py LOCKSTEP FOLDER, where that is indigo/ of github.com/JohnJacobsonIII/HiRace-Artifact-SC24.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

lockstep, suite = sys.argv[1], Path(sys.argv[2]).resolve()
programs = sorted(suite.glob("indigo_sources/*/*.cu"))
arguments = [suite / "input/power_law_200n_1000e.egr", "256", "256"]
# Many programs go into one, since starting the compiler costs more than checking one of them does.
BATCH = 30


def check(batch, folder):
    """Gives the kinds of finding that name a line of each program."""
    source, report = folder / "batch.cu", folder / "report.json"
    parts = [f'namespace p{number} {{\n#include "{path}"\n}}\n' for number, path in enumerate(batch)]
    calls = [f"srand(1), p{number}::main(argc, argv);\n" for number in range(len(batch))]
    head = "#include <cuda.h>\n#include <cstdio>\n#include <cstdlib>\n"
    source.write_text(head + "".join(parts) + "int main(int argc, char** argv) {\n" + "".join(calls) + "}\n")
    command = [lockstep, "check", "--json", report, "-I", suite / "indigo_include", source, "--", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout.count("input graph") == len(batch), done.stderr
    kinds = {path.name: set() for path in batch}
    for finding in json.loads(report.read_text())["findings"]:
        (name,) = {Path(at["file"]).name for at in finding["locations"]} & kinds.keys()
        kinds[name].add(finding["kind"])
    return kinds


right, total = Counter(), Counter()
with tempfile.TemporaryDirectory() as scratch:
    for first in range(0, len(programs), BATCH):
        for name, kinds in check(programs[first : first + BATCH], Path(scratch)).items():
            bugs = set(re.findall(r"([a-z]+)Bug", name))
            group = "correct" if not bugs else "only overruns" if bugs == {"bounds"} else "racy"
            is_right = {"correct": not kinds, "only overruns": "out-of-bounds" in kinds, "racy": "race" in kinds}[group]
            total[group] += 1
            right[group] += is_right
            if not is_right:
                print(f"{name}: {sorted(kinds)}", flush=True)
for group in sorted(total):
    print(f"{group}: {right[group]} of {total[group]}")
sys.exit(not total or right != total)
