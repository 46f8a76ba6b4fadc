#!/usr/bin/env python3
"""Measures Lockstep against itself: cores, vector widths, start-up, growth, and the price of its tools."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

HERE = Path(__file__).resolve().parent
WORKLOADS = sorted(folder.name for folder in (HERE / "workloads").iterdir() if folder.name != "launch_overhead")
COMPUTE_BOUND = ("black_scholes", "mandelbrot", "nbody", "sgemm_registers", "sgemm_tiled")
ROUNDS = 3
IDIOMS = {
    "transposes": "blend_pixels",
    "interleave-locals": "median",
    "combine-atomics": "compact",
    "share-slots": "distances",
    "skip-rare": "potential",
    "register-tiles": "distances",
    "swap-axes": "scale_rows_by_x",
    "cpu-flush": "logistic",
    "keep-sums": "column_sums",
}


@dataclass
class Run:
    output: str
    seconds: float
    peak_mb: float

    def number(self, pattern: str) -> float:
        return min(float(found) for found in re.findall(pattern, self.output, re.MULTILINE))

    @property
    def best_ms(self) -> float:
        return self.number(r"^(?!first_ms)\w+ ([\d.]+)(?: [\d.]+ ok)?$")


def run(*command: str | Path, **variables: str) -> Run:
    start = time.monotonic()
    env = {**os.environ, "BENCH_VERBOSE": "1", **variables}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output}")
    return Run(output, time.monotonic() - start, usage.ru_maxrss / 1024)


def build(source: Path, folder: Path, *flags: str, **variables: str) -> Path:
    run("lockstep", "nvcc", "-O3", "-I", HERE / "common", source, *flags, "-o", folder / source.stem, **variables)
    return folder / source.stem


def build_workloads(folder: Path) -> dict[str, Path]:
    return {name: build(HERE / "workloads" / name / f"{name}.cu", folder) for name in WORKLOADS}


def measure_engine(folder: Path) -> None:
    settings: dict[str, dict[str, str]] = {
        "default": {},
        "avx2": {"LOCKSTEP_ISA": "avx2"},
        "one": {"LOCKSTEP_THREADS": "1"},
    }
    best: dict[tuple[str, str], float] = {}
    first_launches: dict[str, list[float]] = {label: [] for label in settings}
    for name, program in build_workloads(folder).items():
        labels = [label for label in settings if label != "one" or name in COMPUTE_BOUND]
        for round_number in range(ROUNDS):
            for label in labels:
                done = run(program, LOCKSTEP_CACHE_DIR=str(folder / label), **settings[label])
                best[name, label] = min(best.get((name, label), done.best_ms), done.best_ms)
                if round_number == 0:
                    first_launches[label].append(done.number(r"^first_ms ([\d.]+)$") - done.best_ms)
    for name in COMPUTE_BOUND:
        print(f"one thread / all, {name}: {best[name, 'one'] / best[name, 'default']:.2f}")
    print(f"avx2 / widest: {geometric_mean(best[name, 'avx2'] / best[name, 'default'] for name in WORKLOADS):.2f}")
    for label in ("default", "avx2"):
        times = first_launches[label]
        print(f"first launch with an empty cache, {label}: median {median(times):.0f} ms, worst {max(times):.0f} ms")

    example = HERE.parent / "examples" / "matrix_add.cu"
    for label in ("cold", "warm"):
        runs = [run("lockstep", "run", example, LOCKSTEP_CACHE_DIR=str(folder / str(each))) for each in range(ROUNDS)]
        print(f"lockstep run, {label}: {min(each.seconds for each in runs):.3f} s")
    if nvcc := shutil.which("nvcc"):
        print(f"nvcc: {min(run(nvcc, example, '-o', folder / 'nvcc').seconds for _ in range(ROUNDS)):.3f} s")

    streaming = build(HERE / "streaming.cu", folder)
    for mib in (200, 2000):
        done = run(streaming, str(mib), "5")
        print(f"{2 * mib} MB of data: {done.best_ms:.1f} ms, {done.peak_mb - 2 * mib:.0f} MB beyond the data")


def measure_profile(folder: Path) -> None:
    """Each tool's time over a plain run's: in the best repetition, and in the first with a warm and a cold cache."""
    tools: dict[str, tuple[list[str], dict[str, str]]] = {
        "plain": ([], {}),
        # With the C library loaded first, the program's own timer stays real.
        "clock": ([], {"LOCKSTEP_CLOCK": "gpu", "LD_PRELOAD": "libc.so.6"}),
        "profile": (["lockstep", "profile"], {}),
    }
    print("| Workload | Clock | First | First, cold | Profile | First | First, cold |")
    rows = []
    for name, program in build_workloads(folder).items():
        times = {}
        for tool, (command, variables) in tools.items():
            cold, warm = (run(*command, program, LOCKSTEP_CACHE_DIR=str(folder / tool), **variables) for _ in range(2))
            firsts = [each.number(r"^first_ms ([\d.]+)$") for each in (warm, cold)]
            times[tool] = [min(cold.best_ms, warm.best_ms), *firsts]
        rows.append(
            [
                own / plain
                for tool in ("clock", "profile")
                for own, plain in zip(times[tool], times["plain"], strict=True)
            ]
        )
        print(f"| `{name}` | {' | '.join(f'{ratio:.1f}' for ratio in rows[-1])} |", flush=True)
    means = (geometric_mean(column) for column in zip(*rows, strict=True))
    print(f"| Geometric mean | {' | '.join(f'{mean:.1f}' for mean in means)} |")


def measure_check(folder: Path) -> None:
    (folder / "checked").mkdir()

    def for_check(source: Path) -> Path:
        return build(source, folder / "checked", LOCKSTEP_BUILD_FOR_CHECK="1")

    def check(program: Path, *arguments: int, **variables: str) -> Run:
        return run("lockstep", "check", "--ignore", "leak", program, "--", *map(str, arguments), **variables)

    def compare(source: Path) -> tuple[float, float]:
        program = for_check(source)
        runs = run(build(source, folder)), check(program), check(program, LOCKSTEP_THREADS="1")
        plain, checked, alone = (each.number(r"^(?!first_ms)\w+(?: \d:)? ([\d.]+) ") for each in runs)
        print(f"| `{source.stem}` | {plain:.1f} | {checked:.0f} | {checked / plain:.0f} | {alone / checked:.2f} |")
        return checked / plain, alone / checked

    print("| Program | Plain, ms | Checked, ms | Ratio | One core over all |\n| --- | ---: | ---: | ---: | ---: |")
    compare(HERE / "checked_product.cu")
    ratios, gains = zip(*(compare(HERE / "workloads" / name / f"{name}.cu") for name in WORKLOADS), strict=True)
    print(f"| The benchmark's geometric mean | | | {geometric_mean(ratios):.0f} | {geometric_mean(gains):.2f} |")

    streaming, chain = for_check(HERE / "streaming.cu"), for_check(HERE / "block_chain.cu")
    for mib in (20, 200):
        print(f"{2 * mib} MB of data: {check(streaming, mib, 3).peak_mb:.0f} MB")
    for launches in (10_000, 200_000):
        print(f"{launches} launches: {check(for_check(HERE / 'long_run.cu'), launches).peak_mb:.0f} MB")
    for blocks in (10_000, 100_000):
        print(f"a chain of {blocks} blocks: {check(chain, blocks).best_ms:.0f} ms")


def measure_products(folder: Path) -> None:
    programs = [
        build(HERE / "products" / "openblas.cpp", folder, "-lopenblas"),
        build(HERE / "products" / "cublas.cu", folder, "-lcublas"),
        build(HERE / "workloads" / "sgemm_tiled" / "sgemm_tiled.cu", folder),
    ]
    rounds = [[run(program).best_ms for program in programs] for _ in range(ROUNDS)]
    openblas, cublas, tiled = (min(times) for times in zip(*rounds, strict=True))
    print(f"cublasSgemm / OpenBLAS: {cublas:.2f} / {openblas:.2f} ms = {cublas / openblas:.2f}")
    measure_tensor_cores(folder, tiled)


def measure_tensor_cores(folder: Path, tiled_ms: float) -> None:
    print(f"| Kernel | Exact, times the tiled product's {tiled_ms:.1f} ms | Fast | Compiling, s |")
    for name in ("wmma", "mma", "wgmma"):
        program = build(HERE / "products" / f"{name}.cu", folder, "-arch=sm_90a")
        variables = {"LOCKSTEP_TIER": "optimized", "LOCKSTEP_CACHE": "off", "LOCKSTEP_EXPLAIN": "1"}
        exact, fast = (run(program, LOCKSTEP_TENSOR=sums, **variables) for sums in ("exact", "fast"))
        seconds = min(each.number(r"compiling took ([\d.]+) ms") for each in (exact, fast)) / 1000
        print(f"| `{name}` | {exact.best_ms / tiled_ms:.1f} | {fast.best_ms / tiled_ms:.1f} | {seconds:.2f} |")


def measure_transforms(folder: Path) -> None:
    libraries = ["-lcufft", "-lfftw3", "-lfftw3f", "-lfftw3_threads", "-lfftw3f_threads"]
    program = build(HERE / "products" / "fft.cpp", folder, *libraries)
    threads = str(len(os.sched_getaffinity(0)))
    output = run(program, threads, LOCKSTEP_THREADS=threads).output
    ratios = []
    for name, ours, theirs in re.findall(r"^(.+): ([\d.]+) ms, FFTW ([\d.]+) ms", output, re.MULTILINE):
        ratios.append(float(ours) / float(theirs))
        print(f"| {name} | {float(ours):.2f} | {float(theirs):.2f} | {ratios[-1]:.2f} |")
    print(f"| Geometric mean | | | {geometric_mean(ratios):.2f} |")


def measure_idioms(folder: Path) -> None:
    """Times the optimisations that the suites show on one workload or on none, each on another kernel."""
    (folder / "fast").mkdir()
    plain, fast = build(HERE / "idioms.cu", folder), build(HERE / "idioms.cu", folder / "fast", "--use_fast_math")
    for optimization, kernel in IDIOMS.items():
        program = fast if optimization == "cpu-flush" else plain
        rounds = [
            [
                run(program, kernel, LOCKSTEP_DISABLE=off, LOCKSTEP_TIER="optimized").best_ms
                for off in (optimization, "")
            ]
            for _ in range(2 * ROUNDS)
        ]
        without, default = (min(times) for times in zip(*rounds, strict=True))
        print(f"| `{optimization}` | `{kernel}` | {without / default:.2f} |")


def measure_scaling(folder: Path) -> None:
    """Times each job on one thread and on all. Amdahl's law then gives what its serial part allows on more cores."""
    program = build(HERE / "scaling.cu", folder)
    cores = int(run("lockstep", "info").number(r"^Threads: +(\d+)"))
    rounds = [[run(program, LOCKSTEP_THREADS=str(threads)) for threads in (1, cores)] for _ in range(ROUNDS)]
    print(f"| Job | 1 core, us | {cores} cores, us | Serial, us | Serial share | Bound on 8, 32 and 128 cores |")
    print("| --- | ---: | ---: | ---: | ---: | --- |")
    for job in re.findall(r"^(.+): [\d.]+ us", rounds[0][0].output, re.MULTILINE):
        one, many = (min(each.number(rf"^{job}: ([\d.]+) us") for each in runs) for runs in zip(*rounds, strict=True))
        serial = min(runs[1].number(rf"^{job}: .* ([\d.]+) serial") for runs in rounds)
        share = min(serial / one, 1)
        bounds = ", ".join(f"{1 / (share + (1 - share) / count):.1f}" for count in (8, 32, 128))
        print(f"| {job} | {one:,.0f} | {many:,.0f} | {serial:.1f} | {share:.3%} | {bounds} |")


def main() -> None:
    parts = {
        "engine": measure_engine,
        "idioms": measure_idioms,
        "profile": measure_profile,
        "check": measure_check,
        "products": measure_products,
        "scaling": measure_scaling,
        "transforms": measure_transforms,
    }
    parser = argparse.ArgumentParser(description=__doc__, epilog="It runs the `lockstep` that is in PATH.")
    parser.add_argument("part", choices=parts)
    with tempfile.TemporaryDirectory() as folder:
        parts[parser.parse_args().part](Path(folder))


if __name__ == "__main__":
    main()
