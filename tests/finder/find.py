#!/usr/bin/env python3
"""Holds Lockstep to nvcc and a real GPU, on generated CUDA programs. See docs/testing.md."""

import argparse
import os
import shlex
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs.units import tree_of, unit
from reducer import reduce
from runner import Runner

HERE = Path(__file__).resolve().parent
AGREES = "agree"
AGREES_WITH_DEBUG = "agree only with nvcc -G"
EXPLAINED = "differ as differences.txt explains"
DIFFERS = "differ"


def seed_range(text):
    first, _, last = text.partition("-")
    if not (first.isdigit() and (last or first).isdigit() and int(first) <= int(last or first)):
        raise argparse.ArgumentTypeError(f"'{text}' is neither a seed nor a range such as 0-99")
    return range(int(first), int(last or first) + 1)


def seeds_of(args):
    return sorted({seed for seeds in args.seeds for seed in seeds})


def run_seeds(runner, seeds, args):
    def run_batch(start):
        return runner.results({seed: tree_of(seed) for seed in seeds[start : start + args.batch]})

    with ThreadPoolExecutor(args.jobs) as pool:
        for results in pool.map(run_batch, range(0, len(seeds), args.batch)):
            yield from sorted(results.items())


def gpu(args, *flags):
    return Runner([*shlex.split(args.nvcc), "-DBOUND_SPINS", *flags], args.seconds)


def lockstep(args):
    return Runner([args.lockstep, "nvcc"], args.seconds, environment={"LOCKSTEP_CACHE": "off"})


def unoptimised(args):
    """Shares neither clang's optimiser nor the widener with what is tested."""
    environment = {"LOCKSTEP_CACHE": "off", "LOCKSTEP_SCHEDULE": "single", "LOCKSTEP_BUILD_FOR_CHECK": "1"}
    return Runner([args.lockstep, "nvcc"], args.seconds, environment=environment)


def print_program(args):
    print(unit({args.seed: tree_of(args.seed)}), end="")


def record(args):
    seeds = seeds_of(args)
    optimised, debugged = run_seeds(gpu(args), seeds, args), run_seeds(gpu(args, "-G"), seeds, args)
    for (seed, result), (_, second) in zip(optimised, debugged, strict=True):
        print(seed, result, *([second] if second != result else []), flush=True)


def read_recording(path):
    """Each seed's result, and a second where nvcc -G gives another."""
    lines = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    if not all(len(line) in (2, 3) and line[0].isdigit() for line in lines):
        sys.exit(f"{path}: each line must be a seed and one or two results")
    return {int(seed): results for seed, *results in lines}


def judge(result, recorded, explained):
    if result.startswith("error:"):
        return DIFFERS
    if result in recorded:
        return AGREES if result == recorded[0] else AGREES_WITH_DEBUG
    return EXPLAINED if result in explained else DIFFERS


def check(args):
    recorded = read_recording(args.recording)
    seeds = seeds_of(args) or sorted(recorded)
    if missing := [seed for seed in seeds if seed not in recorded]:
        sys.exit(f"{args.recording} has no result for seed {missing[0]}")
    explained = read_recording(HERE / "differences.txt")
    counts = Counter()
    for seed, result in run_seeds(lockstep(args), seeds, args):
        outcome = judge(result, recorded[seed], explained.get(seed, []))
        counts[outcome] += 1
        if outcome == DIFFERS:
            print(f"seed {seed}: the GPU gave {' or '.join(recorded[seed])}, Lockstep {result}", flush=True)
    print(f"{counts[AGREES]} of {len(seeds)} programs {AGREES}")
    for outcome in (AGREES_WITH_DEBUG, EXPLAINED, DIFFERS):
        if counts[outcome]:
            print(counts[outcome], outcome)
    return int(counts[DIFFERS] > 0 or not seeds)


def reduce_program(args):
    tested, reference = lockstep(args), gpu(args) if args.nvcc else unoptimised(args)
    tested.quiet = reference.quiet = True

    def symptoms(trees):
        numbered = dict(enumerate(trees))
        right = {i: result for i, result in reference.results(numbered).items() if not result.startswith("error:")}
        got = tested.results({i: numbered[i] for i in right}) if right else {}
        wrong = {i: result for i, result in sorted(got.items()) if result != right[i]}
        return {trees[i]: result if result.startswith("error:") else "a wrong result" for i, result in wrong.items()}

    tree = tree_of(args.seed)
    symptom = symptoms([tree]).get(tree)
    if not symptom:
        sys.exit(f"seed {args.seed}: Lockstep agrees with the reference, or the reference fails too")
    tree = reduce(tree, lambda trees: [each for each, found in symptoms(trees).items() if found == symptom])
    print(unit({args.seed: tree}), end="")
    print(f"seed {args.seed} still gives {symptom}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    def command(name, action, help):
        sub = commands.add_parser(name, help=help, description=help)
        sub.set_defaults(action=action)
        if action in (record, check):
            sub.add_argument("seeds", type=seed_range, nargs="+" if action is record else "*", metavar="FIRST[-LAST]")
            sub.add_argument("--jobs", type=int, default=os.cpu_count(), help="batches at a time")
            sub.add_argument("--batch", type=int, default=200, help="programs in one executable")
        else:
            sub.add_argument("seed", type=int)
        if action is not print_program:
            sub.add_argument("--seconds", type=int, default=20, help="processor time after which a program has hung")
        if action in (check, reduce_program):
            sub.add_argument(
                "--lockstep", default=HERE.parent.parent / "build/bin/lockstep", help="the command to test"
            )
        return sub

    command("print", print_program, "print a seed's program")
    sub = command("record", record, "print each seed's result on a real GPU, and that under nvcc -G where it differs")
    sub.add_argument("--nvcc", default="nvcc", help="NVIDIA's compiler, with any flags")
    sub = command("check", check, "compare Lockstep's results with recorded ones; by default, with all")
    sub.add_argument("--recording", type=Path, default=HERE / "recorded.txt")
    sub = command("reduce", reduce_program, "print the smallest program that fails as the seed's does")
    sub.add_argument(
        "--nvcc", help="NVIDIA's compiler, where there is a GPU; else the reference is unoptimised Lockstep"
    )
    args = parser.parse_args()
    try:
        return args.action(args)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    sys.exit(main())
