#!/usr/bin/env python3
"""Build a benchmark suite, run every version of every workload in turn, and print one table."""

import argparse
import json
import math
import os
import platform
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
COMMON = HERE / "common"
CORES = len(os.sched_getaffinity(0))
CPU_INFO = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
AVX512 = "avx512vl" in CPU_INFO
NOT_IN_MEAN = {"launch_overhead"}
RESULT_LINE = re.compile(r"^(\w+) ([\d.]+) ([\d.]+) (ok|WRONG)$", re.MULTILINE)
FIRST_LINE = re.compile(r"^first_ms ([\d.]+)$", re.MULTILINE)

# Every setting is tried on every workload, and the fastest correct one counts.
OPENCL_SETTINGS: dict[str, dict[str, dict[str, str]]] = {
    "pocl": {
        "loopvec": {"POCL_WORK_GROUP_METHOD": "loopvec"},
        "loopvec 512": {"POCL_WORK_GROUP_METHOD": "loopvec", "POCL_VECTORIZER_PREFER_VECTOR_WIDTH": "512"},
        "cbs 512": {"POCL_WORK_GROUP_METHOD": "cbs", "POCL_VECTORIZER_PREFER_VECTOR_WIDTH": "512"},
    },
    "intel": {
        "default": {},
        "memory opt": {"CL_CONFIG_CPU_EXPENSIVE_MEM_OPT": "1"},
        "8 lanes": {"CL_CONFIG_CPU_VECTORIZER_MODE": "8"},
        "32 lanes": {"CL_CONFIG_CPU_VECTORIZER_MODE": "32"},
    },
}
WARP_FORMS = {"sub-groups": "-DSUBGROUPS=1", "local memory": "-DSUBGROUPS=0"}


def others_cpu_s():
    """CPU seconds the machine has spent on anything but this script and its finished children."""
    if not CPU_INFO:
        return 0.0
    user, nice, system, _idle, _io, irq, soft, steal = map(int, Path("/proc/stat").read_text().split()[1:9])
    return (user + nice + system + irq + soft + steal) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


@dataclass
class Program:
    path: Path
    commands: list
    error: str = ""
    build_s: float = 0.0

    def build(self):
        self.path.unlink(missing_ok=True)
        start = time.monotonic()
        for command in self.commands:
            try:
                done = subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace")
            except OSError as error:
                self.error = str(error)
                break
            if done.returncode != 0:
                self.error = done.stderr + done.stdout or f"exit status {done.returncode}"
                break
        self.build_s = time.monotonic() - start


@dataclass
class Candidate:
    """One program under one setting."""

    workload: str
    column: str
    program: Program
    setting: str = ""
    env: dict = field(default_factory=dict)
    status: str = "ok"
    detail: str = ""
    minima: list = field(default_factory=list)
    medians: list = field(default_factory=list)
    walls: list = field(default_factory=list)
    first_ms: float | None = None
    quiet_runs: int = 0

    @property
    def min_ms(self):
        return min(self.minima) if self.status == "ok" and self.minima else math.inf

    def run(self, timeout):
        env = {**os.environ, "BENCH_VERBOSE": "1", **self.env}
        start, others = time.monotonic(), others_cpu_s()
        try:
            done = subprocess.run(
                [self.program.path], env=env, capture_output=True, text=True, errors="replace", timeout=timeout
            )
        except subprocess.TimeoutExpired:
            self.status = "timeout"
            return
        except OSError as error:
            self.status, self.detail = "crash", str(error)
            return
        line = RESULT_LINE.search(done.stdout)
        if line and line[4] == "WRONG":
            self.status, self.detail = "WRONG", done.stderr
        elif not line or line[1] != self.workload or done.returncode != 0:
            self.status, self.detail = "crash", f"exit status {done.returncode}\n{done.stderr}"
        else:
            self.minima.append(max(float(line[2]), 0.001))
            self.medians.append(float(line[3]))
            self.walls.append(time.monotonic() - start)
            spare_cores = (os.cpu_count() or CORES) - CORES
            self.quiet_runs += others_cpu_s() - others < 0.03 + (0.1 * CORES + spare_cores) * self.walls[-1]
            first = FIRST_LINE.search(done.stderr)
            if first and self.first_ms is None:
                self.first_ms = float(first[1])

    def summary(self):
        result: dict[str, Any] = {"status": self.status, "setting": self.setting}
        if self.min_ms < math.inf:
            result.update(min_ms=self.min_ms, median_ms=min(self.medians), minima_ms=self.minima)
            result.update(first_ms=self.first_ms, wall_s=round(min(self.walls), 2), quiet_runs=self.quiet_runs)
        return {**result, "build_s": round(self.program.build_s, 2)}


def cuda_compilers(args):
    """Column label -> command."""
    compilers: dict[str, list[str]] = {}
    for text in args.cuda_compiler:
        labelled = re.match(r"([\w.+-]+)=(.+)", text)
        command = shlex.split(labelled[2] if labelled else text)
        label = labelled[1] if labelled else Path(command[0]).name
        if label in compilers or label in ("native", *OPENCL_SETTINGS):
            sys.exit(f"two columns are called {label}: give one a label, as in 'LABEL={text}'")
        compilers[label] = command
    return compilers


def plan(folder, args, scratch):
    """The candidates for the workload in `folder`."""
    name, cxx = folder.name, [*shlex.split(args.cxx), "-std=c++17", "-I", COMMON]
    for label, compiler in cuda_compilers(args).items():
        path = scratch / f"{name}-{label}"
        yield Candidate(name, label, Program(path, [[*compiler, "-I", COMMON, folder / f"{name}.cu", "-o", path]]))

    source, path = folder / f"{name}.cl", scratch / f"{name}-opencl"
    defines = [f'-DCOMMON="{COMMON}"', f'-DWORKLOAD="{source}"']
    host = Program(path, [[*cxx, "-O2", *defines, COMMON / "opencl_host.cpp", "-o", path, "-lOpenCL"]])
    forms = WARP_FORMS if "WARP_KERNEL" in source.read_text() else {"": ""}
    for runtime, settings in OPENCL_SETTINGS.items():
        prefix = getattr(args, runtime)
        for setting, env in settings.items() if prefix else ():
            for form, option in forms.items():
                if (setting, form) == ("8 lanes", "sub-groups"):
                    continue  # Intel's compiler refuses a lane count that differs from the sub-group size.
                yield Candidate(
                    name,
                    runtime,
                    host,
                    ", ".join(filter(None, [setting, form])),
                    {
                        "OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors"),
                        "LD_LIBRARY_PATH": str(prefix / "lib"),
                        "POCL_CACHE_DIR": tempfile.mkdtemp(prefix="cache-", dir=scratch),
                        "BENCH_CL_OPTIONS": f"{option} {args.opencl_options}",
                        **env,
                    },
                )

    source, kernel, path = folder / "native.cpp", folder / "native.ispc", scratch / f"{name}-native"
    if source.exists() and (args.ispc or not kernel.exists()):
        commands, objects = [], []
        if kernel.exists():
            objects = [scratch / f"{name}-ispc.o"]
            target = "avx512skx-i32x16" if AVX512 else "host"
            commands = [[args.ispc, "-O3", "--pic", "--woff", f"--target={target}", kernel, "-o", objects[0]]]
        flags = ["-O3", "-march=native", "-fopenmp", "-ffp-contract=fast", "-fno-math-errno"]
        flags += ["-mprefer-vector-width=512"] if AVX512 else []
        yield Candidate(name, "native", Program(path, [*commands, [*cxx, *flags, source, *objects, "-o", path]]))


def measure(cells, args):
    """Rounds go over the whole suite, so a busy moment does not fall on one version alone."""
    for number in range(args.rounds):
        print(f"round {number + 1} of {args.rounds}", file=sys.stderr)
        for candidates in cells.values():
            fastest = min(candidate.min_ms for candidate in candidates)
            for candidate in candidates:
                outrun = candidate.quiet_runs > 0 and candidate.min_ms > 1.5 * fastest
                if candidate.status == "ok" and not outrun:
                    candidate.run(args.timeout)


def collect(cells):
    """workload -> column -> the best candidate's figures, with every setting's listed under it."""
    results: dict[str, dict[str, Any]] = {}
    for (workload, column), candidates in cells.items():
        best = min(candidates, key=lambda candidate: candidate.min_ms).summary()
        if len(candidates) > 1:
            best["settings"] = {c.setting: c.min_ms if c.min_ms < math.inf else c.status for c in candidates}
        results.setdefault(workload, {})[column] = best
    return results


def fastest_of(row, columns):
    return min((row[column]["min_ms"] for column in columns if "min_ms" in row.get(column, {})), default=None)


def geometric_means(results, columns):
    """baseline -> column -> the mean of time / baseline over the workloads both got right."""
    means: dict[str, dict[str, Any]] = {}
    for baseline, sources in (("native", ["native"]), ("best OpenCL", OPENCL_SETTINGS)):
        for column in columns:
            pairs = [
                (fastest_of(row, [column]), fastest_of(row, sources))
                for workload, row in results.items()
                if workload not in NOT_IN_MEAN
            ]
            ratios = [mine / theirs for mine, theirs in pairs if mine and theirs]
            if ratios:
                mean = {
                    "ratio": round(statistics.geometric_mean(ratios), 3),
                    "workloads": len(ratios),
                    "of": len(pairs),
                }
                means.setdefault(baseline, {})[column] = mean
    return means


def print_table(results, means, columns):
    def time_cell(row, column):
        ms, native = fastest_of(row, [column]), fastest_of(row, ["native"])
        if ms is None:
            return row[column]["status"] if column in row else "-"
        busy = "*" * (row[column]["quiet_runs"] == 0)
        return f"{busy}{ms:.2f}" + (f" ({ms / native:.1f}x)" if native and column != "native" else "")

    def mean_cell(mean):
        if mean is None:
            return "-"
        return f"{mean['ratio']:.2f}x" + (
            f" ({mean['workloads']} of {mean['of']})" if mean["workloads"] < mean["of"] else ""
        )

    rows = [["ms (time / native)", *columns]]
    for workload, row in results.items():
        rows.append(
            [workload + " (not in the means)" * (workload in NOT_IN_MEAN), *(time_cell(row, c) for c in columns)]
        )
    for baseline, by_column in means.items():
        rows.append([f"geometric mean, time / {baseline}", *(mean_cell(by_column.get(c)) for c in columns)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for label, *cells in rows:
        print("|", " | ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), "|")
    if any(cell.get("quiet_runs") == 0 for row in results.values() for cell in row.values()):
        print("\n* Other programs were using the cores in every round.")


def parse_arguments():
    def absolute(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--suite", type=absolute, default=HERE, help="a folder that holds workloads/ (default: this one)")
    add(
        "--cuda-compiler",
        action="append",
        default=[],
        metavar="[LABEL=]COMMAND",
        help="run as COMMAND -I DIR NAME.cu -o PROGRAM; may be repeated",
    )
    add("--pocl", type=absolute, metavar="PREFIX", help="conda prefix of PoCL")
    add("--intel", type=absolute, metavar="PREFIX", help="conda prefix of Intel's OpenCL CPU runtime")
    add("--ispc", metavar="PROGRAM", help="without it, native versions written in ISPC are left out")
    add("--cxx", default="clang++", metavar="COMMAND", help="builds the native versions and the OpenCL host")
    add("--opencl-options", default="", metavar="OPTIONS", help="extra OpenCL build options")
    add("--only", metavar="NAME[,NAME...]", help="run these workloads alone")
    add("--rounds", type=int, default=5, help="times each program is started (default: 5); 0 builds and stops")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for one program (default: 60)")
    add(
        "--scratch", type=absolute, metavar="DIR", help="build here and keep the programs (default: a temporary folder)"
    )
    add("--json", type=absolute, metavar="FILE", help="also write every figure to FILE")
    args = parser.parse_args()

    args.folders = sorted(
        (path.parent for path in args.suite.glob("workloads/*/*.cu")),
        key=lambda folder: (folder.name in NOT_IN_MEAN, folder.name),
    )
    if not args.folders:
        parser.error(f"no workloads in {args.suite}")
    if args.only:
        wanted, names = args.only.split(","), [folder.name for folder in args.folders]
        if set(wanted) - set(names):
            parser.error(f"--only takes names from: {', '.join(names)}")
        args.folders = [folder for folder in args.folders if folder.name in wanted]
    for runtime in OPENCL_SETTINGS:
        prefix = getattr(args, runtime)
        if prefix and not (prefix / "etc/OpenCL/vendors").is_dir():
            parser.error(f"--{runtime}: {prefix} has no etc/OpenCL/vendors")
    return args


def main():
    args = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="bench-") as temporary:
        scratch = args.scratch or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        candidates = [candidate for folder in args.folders for candidate in plan(folder, args, scratch)]
        programs = {candidate.program.path: candidate.program for candidate in candidates}
        print(f"building {len(programs)} programs", file=sys.stderr)
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(Program.build, programs.values()))
        cells: dict[tuple[str, str], list[Candidate]] = {}
        for candidate in candidates:
            if candidate.program.error:
                candidate.status, candidate.detail = "no build", candidate.program.error
            cells.setdefault((candidate.workload, candidate.column), []).append(candidate)
        measure(cells, args)

    for candidate in candidates:
        if candidate.status != "ok":
            lines = candidate.detail.strip().splitlines()
            reason = next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
            where = ", ".join(filter(None, [candidate.workload, candidate.column, candidate.setting]))
            print(f"{where}: {candidate.status}: {reason[:300]}", file=sys.stderr)

    results = collect(cells)
    columns = list(dict.fromkeys(candidate.column for candidate in candidates))
    means = geometric_means(results, columns)
    print_table(results, means, columns)
    if args.json:
        model = re.search(r"model name\s*: (.*)", CPU_INFO)
        machine = {"cpu": model[1] if model else platform.machine(), "cores": CORES, "avx512": AVX512}
        report = {"machine": machine, "rounds": args.rounds, "results": results, "geometric_means": means}
        args.json.write_text(json.dumps(report, indent=1) + "\n")
    return any(cell["status"] != "ok" for row in results.values() for cell in row.values())


if __name__ == "__main__":
    sys.exit(main())
