"""Removes one barrier, guard, atomic or wait at a time from correct programs, and counts what `lockstep check` catches.

A mutant is caught if it has a new finding. Each that is not must have a verdict in survivors.txt.
"""

import argparse
import collections
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutants import KINDS, edits_of

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TIME_LIMIT = 120
# Many of the programs leave their memory to the exit.
FLAGS = ["--ignore", "leak", "-arch=sm_90", "-w"]
VERDICTS = ("harmless", "logic", "missed")


def rows_of(name):
    lines = (HERE / name).read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def check(lockstep, program, flags, source):
    """The exit status, or None after the time limit, and the kind and first line of each finding."""
    with tempfile.TemporaryDirectory() as folder:
        file, report = Path(folder, program.name), Path(folder, "report.json")
        file.write_text(source)
        more = ["-include", HERE / "plain_atomics.h"] if source != program.read_text() and "plain" in source else []
        command = [lockstep, "check", "--json", report, *FLAGS, "-I", program.parent, *more, file, *flags]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace", start_new_session=True
        ) as process:
            try:
                errors = process.communicate(timeout=TIME_LIMIT)[1]
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return None, set()
        if not report.exists():
            sys.exit(f"a version of {program} could not be checked:\n{errors}")
        findings = json.loads(report.read_text())["findings"]
        return process.returncode, {(each["kind"], each["locations"][0]["line"]) for each in findings}


def choose(name, source, seed, count):
    """Up to `count` edits of each kind, with names that say which of that kind each is."""
    for kind in KINDS:
        edits = sorted((edit for edit in edits_of(source) if edit.kind == kind), key=lambda edit: edit.start)
        generator = random.Random(f"{seed} {name} {kind}")
        numbers = sorted(range(len(edits)), key=lambda _: generator.random())[:count]
        yield from ((f"{name}:{kind}{number + 1}", edits[number]) for number in sorted(numbers))


def main():
    parser = argparse.ArgumentParser(prog="./do mutate", description=__doc__)
    parser.add_argument("--lockstep", type=Path, default=ROOT / "build/bin/lockstep")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=2, help="the most mutants of each kind in a program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("only", nargs="*", help="just the mutants whose names contain one of these")
    options = parser.parse_args()
    verdicts = {name: verdict for name, verdict, *_ in rows_of("survivors.txt")}
    assert set(verdicts.values()) <= set(VERDICTS)

    def run_program(row):
        program = ROOT / row[0]
        source = program.read_text()
        chosen = choose(program.stem, source, options.seed, options.count)
        mutants = [(name, edit) for name, edit in chosen if any(part in name for part in options.only or [""])]
        if not mutants:
            return []
        # Some programs test that a call is refused.
        status, refusals = check(options.lockstep, program, row[1:], source)
        if status != bool(refusals) or any(kind not in ("api-error", "invalid-free") for kind, _ in refusals):
            sys.exit(f"{row[0]} is not clean itself: its status is {status}, and it has {refusals}")
        outcomes = []
        for name, edit in mutants:
            status, findings = check(options.lockstep, program, row[1:], edit.apply(source))
            kinds = sorted({kind for kind, _ in findings - refusals})
            outcome = "caught" if kinds else verdicts.get(name, "unjudged")
            line = source.count("\n", 0, edit.start) + 1
            detail = " ".join(kinds) or ("timed out" if status is None else f"status {status}")
            print(f"{outcome:9} {name:48} line {line:<4} {detail}", flush=True)
            outcomes.append((edit.kind, outcome))
        return outcomes

    with ThreadPoolExecutor(options.jobs) as pool:
        counts = collections.Counter(each for some in pool.map(run_program, rows_of("programs.txt")) for each in some)
    columns = ("caught", *VERDICTS, "unjudged")
    print(f"\n{'':8}", *(f"{column:>9}" for column in columns))
    for kind in KINDS:
        print(f"{kind:8}", *(f"{counts[kind, column]:9}" for column in columns))
    totals = {column: sum(counts[kind, column] for kind in KINDS) for column in columns}
    print(f"{'all':8}", *(f"{totals[column]:9}" for column in columns))
    print(f"\ncaught {totals['caught']} of the {totals['caught'] + totals['missed']} with a race or a bad access")
    return totals["missed"] + totals["unjudged"] != 0


if __name__ == "__main__":
    sys.exit(main())
