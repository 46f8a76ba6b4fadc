"""What `lockstep check` says and writes. What it finds is tested in tests/check."""

import json
import os
import pty
import subprocess

from harness import HERE, LOCKSTEP, CommandTest

OVERRUN = """__global__ void add(int* data) {
  data[blockIdx.x * 8 + threadIdx.x] = 1;
}
int main() {
  int* data;
  cudaMalloc(&data, 55 * sizeof(int));
  add<<<8, 8>>>(data);
  return cudaFree(data);
}
"""


class Check(CommandTest):
    def findings(self, *arguments, status=1):
        self.lockstep("check", "--json", "out.json", *arguments, status=status)
        return json.loads(self.read("out.json"))["findings"]

    def test_a_report_has_what_a_student_needs(self):
        self.write("main.cu", OVERRUN)
        report = self.lockstep("check", "main.cu", status=1).stderr
        for part in (
            "out-of-bounds: write of element 55 of 55 in a device allocation (9 times)",
            "main.cu:2: write, in kernel add, block (6,0,0), thread (7,0,0)",
            "2 | data[blockIdx.x * 8 + threadIdx.x] = 1;",
            "main.cu:6: 220 bytes allocated here",
            "main.cu:7: add launched with a grid of 8 and blocks of 8",
            "64 threads for 55 elements; a bounds guard",
            "lockstep check: 1 finding\n",
        ):
            self.assertIn(part, report)
        self.assertNotIn("\033", report)

    def test_colour_is_for_a_terminal(self):
        self.write("main.cu", OVERRUN)
        self.env.pop("NO_COLOR", None)
        reader, terminal = pty.openpty()
        subprocess.run([LOCKSTEP, "check", "main.cu"], cwd=self.folder, env=self.env, stderr=terminal, check=False)
        self.assertIn(b"\033[1;31mout-of-bounds", os.read(reader, 4096))
        os.close(reader)
        os.close(terminal)

    def test_suppressions_take_a_kind_and_a_place(self):
        self.write("a b/main.cu", OVERRUN)
        for rule in ("out-of-bounds", "* main.cu:2", "out-of-bounds a b/*.cu", "out-of-bounds ad*"):
            self.write("rules", f"\ufeff# known\r\n\r\n{rule}  # why\r\n")
            self.assertEqual(self.findings("--suppressions", "rules", "a b/main.cu", status=0), [])
        self.assertEqual(len(self.findings("--ignore", "race", "--ignore", "* main.cu:3", "a b/main.cu")), 1)
        self.write("rules", "\nraces\n")
        self.assertIn("rules:2: 'races'", self.lockstep("check", "--suppressions=rules", "x.cu", status=1).stderr)

    def test_sarif_names_the_rule_and_the_lines(self):
        self.write("a b.cu", OVERRUN)
        self.lockstep("check", "--sarif", "out.sarif", "a b.cu", status=1)
        (result,) = json.loads(self.read("out.sarif"))["runs"][0]["results"]
        self.assertEqual(result["ruleId"], "out-of-bounds")
        self.assertEqual(
            result["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "a%20b.cu"}, "region": {"startLine": 2}},
        )
        self.assertEqual(len(result["relatedLocations"]), 2)

    def test_writes_of_the_same_value_are_reported_on_request(self):
        self.write(
            "main.cu", "__device__ int flag; __global__ void set() { flag = 1; } int main() { set<<<2, 2>>>(); }"
        )
        self.assertEqual(self.findings("main.cu", status=0), [])
        self.assertEqual([each["kind"] for each in self.findings("--same-value-writes", "main.cu")], ["race"])

    def test_a_project_is_checked_through_its_own_makefile(self):
        self.write("src/main.cu", OVERRUN)
        self.write("src/Makefile", f"app: main.cu\n\t{LOCKSTEP} nvcc -O2 -o app main.cu\ntest: app\n\t./app\n")
        self.execute("make", "-C", "src", "LOCKSTEP_BUILD_FOR_CHECK=1")
        self.execute("src/app")
        (finding,) = self.findings("make", "--", "-C", "src", "test")
        self.assertEqual(
            [(at["file"], at["line"]) for at in finding["locations"]], [("src/main.cu", n) for n in (2, 6, 7)]
        )

    def test_an_ordinary_build_is_checked_as_far_as_it_can_be(self):
        self.write("main.cu", OVERRUN)
        self.lockstep("nvcc", "main.cu", "-o", "app")
        report = self.lockstep("check", "app", status=1).stderr
        self.assertIn("main.cu:2: write", report)
        self.assertIn("not built for checking", report)

    def test_an_ordinary_build_may_not_use_a_device_pointer_on_the_host(self):
        self.write(
            "main.cu",
            "__global__ void set(int* data) { *data = 1; }\n"
            "int main() {\n"
            "  int* data; cudaMalloc(&data, 4);\n"
            "  set<<<1, 1>>>(data); cudaDeviceSynchronize();\n"
            "  return *data;\n"
            "}\n",
        )
        self.lockstep("nvcc", "main.cu", "-o", "app")
        (finding,) = self.findings("app")
        self.assertEqual((finding["kind"], [at["line"] for at in finding["locations"]]), ("invalid-pointer", [5, 3]))

    def test_findings_survive_a_crash(self):
        self.write("main.cu", OVERRUN.replace("return cudaFree(data);", "cudaDeviceSynchronize(); abort();"))
        self.assertEqual([each["kind"] for each in self.findings("main.cu")], ["out-of-bounds"])

    def test_with_no_findings_the_status_is_the_programs(self):
        self.write("main.cu", "int main(int argc, char**) { cudaFree(0); return argc; }")
        self.lockstep("check", "main.cu", "--", "a", "--json", status=3)

    def test_a_report_never_replaces_a_source(self):
        self.write("main.cu", OVERRUN)
        self.assertIn("part of the program", self.lockstep("check", "--json", "main.cu", "main.cu", status=1).stderr)
        self.assertIn("cannot write", self.lockstep("check", "--json", "no/out.json", "main.cu", status=1).stderr)
        self.assertEqual(self.read("main.cu"), OVERRUN)

    def test_correct_programs_keep_their_output(self):
        for name in (
            "core/atomics",
            "core/producer_consumer_flag",
            "core/warp_shuffle",
            "core/vector_types",
            "core/local_arrays",
            "runtime/grid_sync",
            "runtime/cooperative_groups",
            "libraries/cub_block",
        ):
            with self.subTest(name):
                program = HERE.parent / "conformance" / f"{name}.cu"
                done = self.lockstep("check", "--ignore", "leak", "--ignore", "api-error", "-arch=sm_90", program)
                self.assertEqual(done.stdout, program.with_suffix(".expected").read_text())
