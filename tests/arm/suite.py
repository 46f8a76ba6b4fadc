"""Runs programs on Lockstep for Arm64 under qemu, and compares what they print with their .expected files."""

import argparse
import difflib
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
BUILD = TESTS.parent / "build"
NATIVE, ARM = BUILD / "bin/lockstep", BUILD / "arm/bin/lockstep"

USUAL = {"LOCKSTEP_TIER": "optimized"}
# Each program also runs with the next of each of these. Their counts have no common factor, so all pairs come up.
ENGINES = [
    {"LOCKSTEP_SCHEDULE": "dynamic", "LOCKSTEP_TIER": "optimized"},
    {"LOCKSTEP_SCHEDULE": "single"},
    {"LOCKSTEP_TIER": "both"},
]
NARROW_ADDRESSES = {"QEMU_RESERVED_VA": "512G"}
MACHINES = [{"QEMU_PAGESIZE": "16384"}, {"QEMU_PAGESIZE": "65536"}, NARROW_ADDRESSES, {"QEMU_CPU": "cortex-a53"}]


def run(command, settings=None):
    environment = os.environ | (settings or {})
    return subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", timeout=1800)


def report(name, problem):
    print(f"FAILED {name}\n{problem}" if problem else f"passed {name}", flush=True)
    return not problem


def problem_of(result, expected=None):
    if result.returncode != 0:
        return f"status {result.returncode}\n{result.stdout[-1000:]}{result.stderr[-3000:]}"
    if expected is None or result.stdout == expected:
        return ""
    return "".join(difflib.unified_diff(expected.splitlines(True), result.stdout.splitlines(True), n=0))


def build(source, executable):
    """This CPU's clang compiles it, being many times faster than Arm's under qemu. Arm's links it."""
    first_line = source.read_text().partition("\n")[0]
    flags = shlex.split(first_line.removeprefix("// flags:")) if first_line.startswith("// flags:") else []
    flags = ["nvcc", "-arch=sm_90", "-std=c++17", *flags]
    compiled = f"{executable}.o"
    for_arm = ["-Xcompiler", "--target=aarch64-linux-gnu"]
    return problem_of(run([NATIVE, *flags, *for_arm, "-c", source, "-o", compiled])) or problem_of(
        run([ARM, *flags, compiled, "-o", executable])
    )


def test_program(source, other, folder):
    name = str(source.relative_to(TESTS).with_suffix(""))
    executable = folder / name.replace("/", ".")
    if problem := build(source, executable):
        return [report(name, problem)]
    expected = source.with_suffix(".expected").read_text()
    return [
        report(
            " ".join([name, *map("=".join, settings.items())]),
            problem_of(run([executable], settings | {"LOCKSTEP_CACHE": "off"}), expected),
        )
        for settings in (USUAL, other)
    ]


def test_commands(folder):
    """All of these is Arm's, clang included."""
    source = TESTS / "arm/programs/host_types.cu"
    ran = run([ARM, "run", source], {"XDG_CACHE_HOME": str(folder)})
    passed = [report("lockstep run", problem_of(ran, source.with_suffix(".expected").read_text()))]
    executable = folder / "checked"
    problem = build(source, executable)
    if not problem:
        refused = run([ARM, "check", executable], NARROW_ADDRESSES)
        problem = "" if refused.returncode != 0 and "gives programs 39" in refused.stderr else refused.stderr + "\n"
    return [*passed, report("lockstep check refuses 39-bit addresses", problem)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="of files in tests/ without .cu, such as 'conformance/modern/*'")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    sources = []
    for pattern in arguments.patterns or ["arm/programs/*", "conformance/core/*"]:
        sources += sorted(TESTS.glob(pattern + ".cu")) or parser.error(f"no program matches {pattern}")
    others = [ENGINES[at % len(ENGINES)] | MACHINES[at % len(MACHINES)] for at in range(len(sources))]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        folder = Path(scratch)
        jobs = [] if arguments.patterns else [pool.submit(test_commands, folder)]
        jobs += [pool.submit(test_program, *pair, folder) for pair in zip(sources, others, strict=True)]
        passed = [each for job in jobs for each in job.result()]
    print(f"{sum(passed)} of {len(passed)} passed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
