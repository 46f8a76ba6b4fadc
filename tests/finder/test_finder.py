"""Tests of the finder itself. LOCKSTEP names the lockstep command."""

import hashlib
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from find import read_recording
from programs.tree import declaration, node, source, statement
from programs.units import tree_of
from reducer import reduce, simpler_trees
from runner import Runner

HERE = Path(__file__).parent
LOCKSTEP = os.environ["LOCKSTEP"]


def find(*arguments):
    return subprocess.run(
        [sys.executable, "-B", HERE / "find.py", *map(str, arguments)], capture_output=True, text=True
    )


class FinderTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def script(self, text):
        path = self.folder / "compiler"
        path.write_text("#!/bin/sh" + text)
        path.chmod(0o755)
        return path

    def test_seeds_give_the_programs_that_were_recorded(self):
        programs = "".join(source(tree_of(seed)) for seed in range(1000))
        self.assertEqual(hashlib.sha256(programs.encode()).hexdigest()[:16], "e63fdbe576c1d5bf")

    def test_each_failure_is_pinned_on_its_program(self):
        good = "void run() { show(7); }"
        trees = [
            good,
            "void run() { abort(); }",
            "__global__ void k(u32* p) { *p = 1; }\nvoid run() { k<<<1, 1>>>(nullptr); OK(cudaDeviceSynchronize()); }",
            "void run() { zeroed_memory(4); show_memory(0); show(7); }",
            "void run() { for (volatile bool stay = true; stay;); }",
            good,
            "void run() { undeclared(); }",
        ]
        results = Runner([LOCKSTEP, "nvcc"], seconds=2, quiet=True).results(dict(enumerate(trees)))
        right = results[0]
        self.assertRegex(right, "^[0-9a-f]{8}$")
        self.assertEqual(
            [results[i] for i in range(len(trees))],
            [right, "error:exit:-6", "error:cudaDeviceSynchronize:700", right, "error:hang", right, "error:build"],
        )

    def test_check_names_a_seed_that_differs(self):
        recording = self.folder / "recording"
        recording.write_text("3 00000000\n")
        result = find("check", "--lockstep", LOCKSTEP, "--recording", recording)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, "seed 3: the GPU gave 00000000, Lockstep [0-9a-f]{8}\n0 of 1 programs agree")
        self.assertIn("no result for seed 4", find("check", 4, "--recording", recording).stderr)

    def test_check_counts_a_debug_builds_result_apart(self):
        recording = self.folder / "recording"
        recording.write_text(f"3 00000000 {read_recording(HERE / 'recorded.txt')[3][0]}\n")
        result = find("check", "--lockstep", LOCKSTEP, "--recording", recording)
        self.assertEqual(result.returncode, 0)
        self.assertIn("0 of 1 programs agree\n1 agree only with nvcc -G", result.stdout)

    def test_record_keeps_a_second_result_only_where_it_differs(self):
        # This compiler's shuffles go the wrong way under -G.
        nvcc = self.script(f"""
            case "$*" in *" -G "*) sed -i s/__shfl_up_sync/__shfl_down_sync/ "$3" ;; esac
            exec '{LOCKSTEP}' nvcc "$@"
            """)
        recorded = read_recording(HERE / "recorded.txt")
        printed = find("record", 3, 77, "--nvcc", nvcc).stdout
        self.assertRegex(printed, f"^3 {recorded[3][0]}\n77 {recorded[77][0]} [0-9a-f]{{8}}\n$")

    def test_reducer_keeps_only_what_fails(self):
        fault = node("u32", f"{declaration('int kept;')}fault({node('u32', 'a * b * c * d * e')})")
        inner = statement(f"use({node('u32', fault + ' + 1')});") + statement(f"{declaration('int lost;')}other();")
        tree = statement("first();") + statement(f"if (c) {{\n{inner}}}")
        reduced = reduce(tree, lambda trees: [each for each in trees if "fault(" in each])
        self.assertEqual(source(reduced), "int kept;\nuse(fault((u32)1));\n")

    def test_reducer_leaves_a_counter_in_its_loop(self):
        tree = statement(f"for (u32 trip1 = 0;;) {statement('use(trip1);')}")
        self.assertEqual([source(each) for each in simpler_trees(tree)], ["", "for (u32 trip1 = 0;;)\n"])

    def test_reduces_a_planted_fault(self):
        # This compiler's shuffles go the wrong way, except in the build that serves as the reference.
        faulty = self.script(f"""
            [ -n "$LOCKSTEP_BUILD_FOR_CHECK" ] || sed -i s/__shfl_up_sync/__shfl_down_sync/ "$2"
            exec '{LOCKSTEP}' "$@"
            """)
        result = find("reduce", 77, "--lockstep", faulty)
        self.assertIn("still gives a wrong result", result.stderr)
        kernel = result.stdout.partition("__global__ void kernel")[2]
        self.assertIn("__shfl_up_sync", kernel)
        self.assertEqual(kernel.count("put(h, "), 1)


if __name__ == "__main__":
    unittest.main()
