"""Builds programs in batches and runs them. Whatever goes wrong is pinned on one program, and the rest still run."""

import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from programs import units

UNBUILT = "error:build"


@dataclass
class Runner:
    compiler: list
    seconds: int
    launcher: list = field(default_factory=list)
    environment: dict = field(default_factory=dict)
    quiet: bool = False

    def results(self, trees):
        """For each tree, by its number: a hash, or what went wrong, which starts with `error:`."""
        trees = dict(sorted(trees.items()))
        with tempfile.TemporaryDirectory(prefix="finder") as folder:
            source, executable = Path(folder, "programs.cu"), Path(folder, "programs")
            source.write_text(units.unit(trees))
            flags = ["-w", "-arch=sm_90", "-std=c++17", *units.libraries(trees)]
            build = self.call([*self.compiler, source, "-o", executable, *flags])
            if build.returncode == 0:
                return self.run(executable, list(trees))
        items = list(trees.items())
        if len(items) == 1:
            self.complain(items[0][0], build.stderr)
            return {items[0][0]: UNBUILT}
        half = len(items) // 2
        return self.results(dict(items[:half])) | self.results(dict(items[half:]))

    def run(self, executable, seeds):
        results = {}
        while waiting := [seed for seed in seeds if seed not in results]:
            process = self.call([*self.launcher, executable, str(self.seconds), str(waiting[0])])
            printed = dict(line.split() for line in process.stdout.splitlines())
            results |= {int(seed): result for seed, result in printed.items()}
            if process.returncode == 0 and len(results) == len(seeds):
                break
            if not any(result.startswith("error:") for result in printed.values()):
                # A failure after the last program is laid to it.
                culprit = waiting[min(len(printed), len(waiting) - 1)]
                hung = -process.returncode in (signal.SIGPROF, signal.SIGALRM)
                results[culprit] = "error:hang" if hung else f"error:exit:{process.returncode}"
            self.complain(max(results), process.stderr)
        return results

    def call(self, command):
        environment = os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")

    def complain(self, seed, text):
        if text and not self.quiet:
            print(f"seed {seed}: {text[:1000].rstrip()}", file=sys.stderr)
