"""What events and the host's timers read, by the GPU's clock and by the real one."""

import json
import os
import pty
import subprocess

from harness import HERE, CommandTest

PROGRAMS = HERE / "clock"

# Blocks of 4x3 share a gang, and the last kernel's blocks wait for each other.
EVENTS = """#include <cstdio>
__global__ void count(int* data) {
  data[(blockIdx.y * gridDim.x + blockIdx.x) * 12 + threadIdx.y * 4 + threadIdx.x] += 1;
}
__global__ void relay(int* data, volatile int* turn) {
  while (*turn != blockIdx.x) {}
  data[blockIdx.x] += 1;
  *turn = blockIdx.x + 1;
}
int main() {
  constexpr int kCount = 301 * 7 * 12;
  static int host[kCount];
  int* data;
  cudaEvent_t start, stop;
  cudaMalloc(&data, sizeof host + 4);
  cudaMemset(data, 0, sizeof host + 4);
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start);
  count<<<dim3(301, 7), dim3(4, 3)>>>(data);
  cudaEventRecord(stop);
  relay<<<500, 1>>>(data, data + kCount);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < kCount; i++) wrong += host[i] != 1 + (i < 500);
  float ms;
  for (int i = 0; i < 2; i++) cudaEventElapsedTime(&ms, start, stop);
  printf("%d wrong, %f\\n", wrong, ms);
}
"""


class Clock(CommandTest):
    def assert_all_hold(self, output, count):
        claims = [line for line in output.splitlines() if ": " in line]
        self.assertEqual([claim for claim in claims if not claim.endswith(": yes")], [])
        self.assertEqual(len(claims), count)

    def test_streams_overlap_as_on_a_gpu_and_take_the_same_time_in_every_run(self):
        self.lockstep("nvcc", PROGRAMS / "streams.cu", "-o", "streams")
        self.env["LOCKSTEP_CLOCK"] = "gpu"
        first = self.execute("./streams", "times")
        self.assert_all_hold(first.stdout, 21)
        self.assertEqual(first.stderr, "lockstep: times are estimates for the H100 80GB HBM3\n")
        self.env["LOCKSTEP_THREADS"] = "1"
        self.assertEqual(self.execute("./streams", "times").stdout, first.stdout)

    def test_each_trip_of_a_graphs_loop_takes_its_time(self):
        self.assertEqual(self.lockstep("run", "--clock", "gpu", PROGRAMS / "loops.cu").stdout, "3\n")

    def test_the_hosts_timers_read_it_and_its_waits_last(self):
        done = self.lockstep("run", "--clock", "gpu", "-Xcompiler", "-fopenmp", PROGRAMS / "timers.cu")
        self.assert_all_hold(done.stdout, 30)

    def test_each_block_runs_once_and_the_estimate_is_the_profiles(self):
        self.write("main.cu", EVENTS)
        shown = self.lockstep("run", "--clock", "gpu", "main.cu").stdout
        self.assertRegex(shown, r"^0 wrong, 0\.0")
        self.assertRegex(self.lockstep("run", "--clock=gpu", "--gpu=t4", "main.cu").stderr, "T4.*unverified")
        self.env["LOCKSTEP_CLOCK"] = "gpu"
        self.assertEqual(self.lockstep("profile", "--json", "out.json", "main.cu").stdout, shown)
        work = [span for span in json.loads(self.read("out.json"))["timeline"] if span["kind"] != "host_wait"]
        self.assertEqual([span["kind"] for span in work], ["fill", "kernel", "kernel", "copy_out"])
        self.assertEqual((work[1]["name"], work[1]["launch"], work[1]["place"]["line"]), ("count", 0, 19))
        self.assertGreaterEqual(work[2]["start"], work[1]["start"] + work[1]["seconds"])

    def test_only_a_terminal_is_told_that_events_timed_the_cpu(self):
        self.write("main.cu", EVENTS)
        self.lockstep("nvcc", "main.cu")
        self.assertEqual(self.execute("./a.out").stderr, "")

        def notes(**variables):
            screen, terminal = pty.openpty()
            subprocess.run(
                "./a.out", cwd=self.folder, env=self.env | variables, stdout=terminal, stderr=terminal, check=True
            )
            text = os.read(screen, 4096).decode()
            os.close(screen)
            os.close(terminal)
            return text.count("these events timed the CPU")

        self.assertEqual((notes(), notes(LOCKSTEP_CLOCK="real"), notes(LOCKSTEP_CLOCK="gpu")), (1, 0, 0))

    def test_a_program_that_loads_the_c_library_first_keeps_its_own_timers(self):
        self.write("main.cu", EVENTS)
        self.lockstep("nvcc", "main.cu")
        self.env |= {"LOCKSTEP_CLOCK": "gpu", "LD_PRELOAD": "libc.so.6"}
        self.assertIn("events' times are estimates", self.execute("./a.out").stderr)

    def test_an_unknown_clock_is_refused(self):
        self.write("main.cu", "int main() { return cudaFree(0) != cudaSuccess; }")
        self.assertIn("takes real or gpu", self.lockstep("run", "--clock", "wall", "main.cu", status=1).stderr)
        self.env["LOCKSTEP_CLOCK"] = "wall"
        self.assertIn("LOCKSTEP_CLOCK", self.lockstep("run", "main.cu", status=1).stderr)
