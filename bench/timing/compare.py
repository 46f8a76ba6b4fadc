#!/usr/bin/env python3
"""Holds the times that these programs print under the GPU's clock to those that they printed on a real GPU."""

import argparse
import itertools
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Versions of one job that differ by less have no clear order.
CLEARLY_SLOWER = 1.25

Times = dict[tuple[str, str], float]


def recorded(gpu: str) -> Times:
    rows = (line.split("\t") for line in (HERE / f"{gpu}.tsv").read_text().splitlines())
    return {(program, label): float(time) for program, label, time in rows}


def measure(compiler: list[str], programs: list[str], variables: dict[str, str]) -> Times:
    times: Times = {}
    with tempfile.TemporaryDirectory() as folder:
        for program in programs:
            built = Path(folder, program)
            source = HERE / f"{program}.cu"
            subprocess.run([*compiler, "-arch=sm_90", "-std=c++17", "-O3", source, "-o", built], check=True)
            output = subprocess.check_output([built], env=os.environ | variables, text=True)
            times |= {(program, label): float(time) for label, time in map(str.split, output.splitlines())}
    return times


def report(estimates: Times, real: Times) -> None:
    ratios = {key: estimate / real[key] for key, estimate in estimates.items()}
    for key, ratio in ratios.items():
        print(f"{'/'.join(key):42} {estimates[key]:10.1f} us {real[key]:10.1f} us {ratio:6.2f}")
    pairs = [
        (a, b) for a, b in itertools.permutations(ratios, 2) if a[0] == b[0] and real[a] > CLEARLY_SLOWER * real[b]
    ]
    print(
        f"median error {statistics.median(abs(ratio - 1) for ratio in ratios.values()):.1%},",
        f"{sum(0.5 <= ratio <= 2 for ratio in ratios.values())} of {len(ratios)} within a factor of two,",
        f"{sum(estimates[a] > estimates[b] for a, b in pairs)} of {len(pairs)} pairs in order",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="It runs the `lockstep` that is in PATH.")
    parser.add_argument("--gpu", choices=sorted(table.stem for table in HERE.glob("*.tsv")), default="h100")
    parser.add_argument("--record", action="store_true", help="with nvcc, on a real GPU: print its table anew")
    parser.add_argument("programs", nargs="*", help="by default, all that have been recorded")
    options = parser.parse_args()
    if options.record:
        programs = options.programs or sorted(source.stem for source in HERE.glob("*.cu"))
        for key, time in measure(["nvcc"], programs, {"TIMING_REPEATS": "21"}).items():
            print(*key, time, sep="\t")
        return
    real = recorded(options.gpu)
    programs = options.programs or sorted({program for program, _ in real})
    report(measure(["lockstep", "nvcc"], programs, {"LOCKSTEP_CLOCK": "gpu", "LOCKSTEP_GPU": options.gpu}), real)


if __name__ == "__main__":
    main()
