"""Runs the `lockstep` that the variable LOCKSTEP names, as a user would, in a folder and a cache of each test's own."""

import os
import platform
import subprocess
import tempfile
import unittest
from pathlib import Path

LOCKSTEP = Path(os.environ["LOCKSTEP"]).resolve()
HERE = Path(__file__).resolve().parent
TIMEOUT = 120
LEAST_ISA = "neon" if platform.machine() == "aarch64" else "x86-64"


def printing(expression, preamble=""):
    """A program whose kernel prints an integer."""
    return f"""{preamble}
#include <cstdio>
__global__ void show() {{ printf("%d\\n", {expression}); }}
int main() {{ show<<<1, 1>>>(); return cudaDeviceSynchronize(); }}
"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.env = {**os.environ, "LOCKSTEP_CACHE_DIR": str(self.folder / "cache"), "TMPDIR": str(self.scratch)}
        self.env.pop("LOCKSTEP_CACHE", None)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def read(self, name):
        return (self.folder / name).read_text()

    def execute(self, *command, status=0, stdin=""):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, input=stdin, capture_output=True, text=True, timeout=TIMEOUT
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def lockstep(self, *arguments, **options):
        return self.execute(LOCKSTEP, *arguments, **options)

    def start(self, *arguments):
        process = subprocess.Popen(
            [LOCKSTEP, *arguments], cwd=self.folder, env=self.env, stdout=subprocess.PIPE, text=True
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process
