"""The model's estimates, against times that real GPUs gave."""

import json
import re

from harness import HERE, LEAST_ISA, CommandTest

ROOT = HERE.parent.parent
TIMING = ROOT / "bench" / "timing"


class Estimates(CommandTest):
    def times(self, *command):
        return {label: float(time) for label, time in map(str.split, self.execute(*command).stdout.splitlines())}

    def assert_near_recorded(self, program, gpu, delta=0.2):
        self.lockstep("nvcc", "-arch=sm_90", "-O3", TIMING / f"{program}.cu")
        self.env |= {"LOCKSTEP_CLOCK": "gpu", "LOCKSTEP_GPU": gpu}
        rows = map(str.split, (TIMING / f"{gpu}.tsv").read_text().splitlines())
        real = {label: float(time) for name, label, time in rows if name == program}
        times = self.times("./a.out")
        self.assertEqual(times.keys(), real.keys())
        for label, time in times.items():
            self.assertAlmostEqual(time / real[label], 1, delta=delta, msg=label)
        return times

    def test_the_steps_of_a_reduction_take_an_h100s_times_on_any_cpu(self):
        times = self.assert_near_recorded("reduce", "h100")
        self.env |= {"LOCKSTEP_THREADS": "1", "LOCKSTEP_ISA": LEAST_ISA}
        self.assertEqual(self.times("./a.out"), times)

    def test_the_math_library_costs_what_nvidias_does(self):
        self.assert_near_recorded("functions", "h200")

    def test_tensor_copies_are_counted_and_timed(self):
        self.assert_near_recorded("bulk", "h200", delta=0.4)
        self.lockstep("profile", "--json", "out.json", "./a.out")
        for launch in json.loads(self.read("out.json"))["launches"]:
            self.assertEqual(launch["counters"]["global_load_bytes"], 4 * 2048 * 2048)
            self.assertEqual(launch["counters"]["global_store_sectors"], 4 * 2048 * 2048 // 32)

    def test_library_calls_take_their_measured_times(self):
        self.lockstep("nvcc", HERE / "clock" / "libraries.cu", "-lcublas", "-lcufft")
        self.env["LOCKSTEP_CLOCK"] = "gpu"
        measured = dict(re.findall(r'"(.*)", (.*)}', (ROOT / "src/gpu/time/h100.inc").read_text()))
        times = self.times("./a.out")
        self.assertEqual(len(times), 5)
        for name, time in times.items():
            # Events around one call read about 4 us more than it takes in a queue.
            self.assertAlmostEqual(time - 1e6 * float(measured[name]), 4, delta=1.5, msg=name)

    def test_a_kernel_that_waits_on_a_barrier_object_is_timed(self):
        done = self.lockstep("run", "--clock", "gpu", "-arch=sm_90", HERE / "clock" / "pipeline.cu")
        self.assertEqual(done.stdout, "63\n")
