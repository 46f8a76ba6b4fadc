"""`--coverage`, and the file that it writes for lcov."""

from harness import CommandTest

HEADER = """template <class T> __device__ __forceinline__ T magnitude(T value) {
  if (value < 0)
    value = -value;
  return value;
}
"""

MAIN = """#include <cstdlib>
#include "odd, 100%.h"
__global__ void fold(int* data, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  int sum = magnitude(i - 3) + magnitude(i - 4.5f);
  for (int k = 0; k < 3; k++)
    sum += k;
  switch (i % 4) {
    case 0: sum += 1; break;
    case 7: sum += 2; break;
    default: sum += i > 8 ? 3 : 4;
  }
  if (count < 0 && sum > 0)
    sum = 0;
  data[i] = sum;
}
int main() {
  for (int round = 0; round < 2; round++) {
    int* data;
    cudaMalloc(&data, 10 * sizeof(int));
    fold<<<2, 8>>>(data, 10);
    cudaDeviceSynchronize();
    cudaDeviceReset();
  }
  return 3;
}
"""

UNUSED = """#include "odd, 100%.h"
__global__ void unused(double* data) {
  data[0] = magnitude(data[0]);
}
"""


class Coverage(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in {"odd, 100%.h": HEADER, "main.cu": MAIN, "unused.cu": UNUSED}.items():
            self.write(name, text)

    def records(self):
        """For each file, its lines of text."""
        parts = [part.strip().splitlines() for part in self.read("out.info").split("end_of_record")[:-1]]
        return {lines[1].removeprefix(f"SF:{self.folder.resolve()}/"): set(lines[2:]) for lines in parts}

    def assert_has(self, record, entries):
        self.assertEqual(set(entries.split()) - record, set(), sorted(record))

    def test_threads_are_counted_by_line_branch_and_function(self):
        done = self.lockstep("check", "--coverage", "out.info", "main.cu", "unused.cu", status=3)
        self.assertRegex(done.stderr, r"(?s)no findings.*and 2 of 3 functions")
        checked = self.records()
        self.assertEqual(set(checked), {"main.cu", "unused.cu", "odd, 100%.h"})
        self.assert_has(
            checked["main.cu"],
            """FN:3,fold FNDA:32,fold DA:4,32 DA:6,12 DA:7,20 DA:8,80 DA:9,60 DA:11,6 DA:12,0 DA:13,14 DA:16,0 DA:17,20
               BRDA:5,0,0,12 BRDA:5,0,1,20 BRDA:8,0,0,60 BRDA:8,0,1,20 BRDA:10,0,0,6 BRDA:10,0,1,0 BRDA:10,0,2,14
               BRDA:13,0,0,2 BRDA:13,0,1,12 BRDA:15,0,1,20 BRDA:15,1,0,- BRF:13 BRH:9""",
        )
        self.assertNotIn("FN:19,main", checked["main.cu"])
        self.assert_has(checked["odd, 100%.h"], "FNF:1 FNDA:40,magnitude DA:2,40 DA:3,16 BRDA:2,0,1,24 BRF:2")
        self.assert_has(checked["unused.cu"], "FNDA:0,unused DA:3,0 LH:0")

        summary = self.execute("genhtml", "--branch-coverage", "-o", "pages", "out.info")
        self.assertRegex(summary.stdout, r"functions\.*: 66\.7% \(2 of 3")
        self.assertNotIn("WARNING", summary.stderr)

        self.lockstep("run", "--coverage", "out.info", "main.cu", "unused.cu", status=3)
        self.assertEqual(self.records(), checked)

    def test_the_processes_of_a_project_are_summed(self):
        self.assertIn("LOCKSTEP_BUILD_FOR_COVERAGE=1", self.lockstep("run", "--coverage=x", "true", status=1).stderr)
        self.env["LOCKSTEP_BUILD_FOR_COVERAGE"] = "1"
        self.lockstep("nvcc", "-rdc=true", "main.cu", "unused.cu", "-o", "main")
        self.execute("./main", status=3)
        self.lockstep("run", "--coverage", "out.info", "sh", "--", "-c", "./main; ./main", status=3)
        self.assert_has(self.records()["main.cu"], "FNDA:64,fold DA:9,120")
        self.assert_has(self.records()["odd, 100%.h"], "FNDA:80,magnitude")

    def test_a_source_is_not_overwritten(self):
        self.assertIn(
            "part of the program", self.lockstep("run", "--coverage", "unused.cu", "main.cu", status=1).stderr
        )
