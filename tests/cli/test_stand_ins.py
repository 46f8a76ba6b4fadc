"""The commands that course handouts name, as `lockstep env` provides them."""

import shlex

from harness import LOCKSTEP, CommandTest

# With an argument it writes past its buffer. It always races, and leaks.
PROGRAM = """#include <cstdio>
__global__ void fill(int* p, int at) {
  __shared__ int last;
  last = threadIdx.x;
  __syncthreads();
  p[threadIdx.x + at] = last;
}
int main(int count, char** arguments) {
  int* p;
  cudaMalloc(&p, 64 * sizeof(int));
  fill<<<1, 64>>>(p, count - 1);
  printf("%s\\n", arguments[count - 1]);
  return cudaDeviceSynchronize();
}
"""


class StandIns(CommandTest):
    def shell(self, line, status=0):
        return self.execute("sh", "-c", f'eval "$("$0" env)"; {line}', LOCKSTEP, status=status)

    def build(self, flags=""):
        self.write("main.cu", PROGRAM)
        self.shell(f"nvcc {flags} main.cu -o main")

    def test_each_says_that_it_is_lockstep(self):
        for name in "nvidia-smi compute-sanitizer cuda-memcheck ncu nvprof nsys bin2c ptxas fatbinary".split():
            self.assertIn("Lockstep", self.shell(f"{name} --version").stdout)
            self.assertIn(f"This is Lockstep's {name}", self.shell(f"{name} --help").stdout)
            self.assertIn("does not take '--bogus'", self.shell(f"{name} --bogus", status=1).stderr)

    def test_nvidia_smi_repeats_until_its_reader_has_gone(self):
        self.assertEqual(
            self.shell("nvidia-smi -lms 1 --query-gpu=index --format=csv | head -4").stdout, "index\n0\n0\n0\n"
        )
        self.assertIn("not 'soon'", self.shell("nvidia-smi -l soon", status=1).stderr)

    def test_nvidia_smi(self):
        self.assertRegex(self.shell("nvidia-smi").stdout, r"(?s)CUDA Version: 13.0.*Lockstep H100")
        self.assertEqual(
            self.shell("nvidia-smi --query-gpu=compute_cap,clocks.sm,power.draw --format=csv").stdout,
            "compute_cap, clocks.current.sm [MHz], power.draw [W]\n9.0, 1980 MHz, [N/A]\n",
        )
        self.shell("nvidia-smi --query-gpu=bogus", status=2)
        self.shell("nvidia-smi -i 1", status=6)
        self.env.update(LOCKSTEP_DEVICES="3", LOCKSTEP_GPU="t4")
        query = "nvidia-smi -i 2 --query-gpu 'index, compute_cap,memory.used' --format=csv,noheader,nounits"
        self.assertEqual(self.shell(query).stdout, "2, 7.5, 0\n")
        self.assertRegex(
            self.shell("nvidia-smi -L").stdout, r"^(GPU \d: .* \(UUID: GPU-\w{8}(-\w{4}){3}-\w{12}\)\n){3}$"
        )

    def test_a_sanitizers_tool_finds_its_own_kinds(self):
        self.build("-lineinfo")
        done = self.shell("compute-sanitizer ./main")
        self.assertEqual(done.stdout, "./main\n========= ERROR SUMMARY: 0 errors\n")
        self.assertIn("is Lockstep's", done.stderr)
        done = self.shell("cuda-memcheck --error-exitcode 7 ./main --tool", status=7)
        self.assertEqual(done.stdout, "--tool\n========= ERROR SUMMARY: 1 error\n")
        self.assertIn("main.cu:6", done.stderr)
        self.assertIn("leak", self.shell("compute-sanitizer --leak-check full main", status=1).stderr)
        self.shell("compute-sanitizer --tool=racecheck --log-file log ./main", status=1)
        self.assertRegex(self.read("log"), r"(?s)main.cu:4.*RACECHECK SUMMARY: 1 hazard")
        self.assertNotIn("SUMMARY", self.shell("compute-sanitizer true", status=1).stdout)
        self.shell("compute-sanitizer --tool nothing ./main", status=1)

    def test_profilers(self):
        self.build()
        for line, page, ignored in (
            ("ncu --set full -f -o first", "first.html", "--set -f"),
            ("nvprof --print-gpu-trace -o second.nvvp", "second.html", "--print-gpu-trace"),
            ("nsys profile --stats=true -t cuda,nvtx --output third", "third.html", "--stats -t"),
        ):
            done = self.shell(f"{line} ./main")
            self.assertIn(f"no effect here: {ignored}\n", done.stderr)
            self.assertIn("fill", done.stdout + done.stderr)
            self.assertIn("<html", self.read(page))
        self.assertIn("only `nsys profile", self.shell("nsys stats third.nsys-rep", status=1).stderr)

    def test_cuda_gdb(self):
        self.build("-g -G")
        commands = ["break 6 if threadIdx.x == 5", "run", "print threadIdx.x + at"]
        flags = " ".join(f"-ex {shlex.quote(command)}" for command in commands)
        self.assertIn("$1 = 6", self.shell(f"cuda-gdb -batch {flags} --args ./main one").stdout)
