"""`lockstep profile` and `lockstep occupancy`."""

import csv
import json
import re

from harness import HERE, CommandTest

EXAMPLES = HERE.parent.parent / "examples"
RECORDED = HERE.parent / "profile"

MIXED = """__global__ void mixed(float* data, int* count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 2)
    data[i] = fmaf(data[i], 3, 1);
  atomicAdd(count, 1);
}
int main() {
  float* data;
  int *count, host;
  cudaMalloc(&data, 64000 * sizeof(float));
  cudaMalloc(&count, sizeof(int));
  mixed<<<1000, 64>>>(data, count);
  for (int i = 0; i < 2; i++) cudaMemcpy(&host, count, sizeof host, cudaMemcpyDeviceToHost);
}
"""


class Profile(CommandTest):
    def profile(self, *arguments):
        self.lockstep("profile", "--json", "out.json", *arguments)
        return json.loads(self.read("out.json"))

    def test_counters_equal_those_of_an_h100(self):
        launches = {each["kernel"]: each["counters"] for each in self.profile(RECORDED / "kernels.cu")["launches"]}
        with (RECORDED / "counters.tsv").open() as table:
            rows = {row.pop("kernel"): row for row in csv.DictReader(table, delimiter="\t")}
        self.assertEqual({name: {key: str(launches[name][key]) for key in row} for name, row in rows.items()}, rows)

    def test_branches_atomics_arithmetic_and_copies_are_counted_by_line(self):
        self.write("main.cu", MIXED)
        profile = self.profile("main.cu")
        lines = {line["line"]: line["counters"] for line in profile["launches"][0]["lines"]}
        self.assertEqual((lines[3]["branches"], lines[3]["divergent_branches"]), (2000, 2000))
        self.assertEqual(lines[4]["float_operations"], 64000)
        self.assertEqual((lines[4]["global_load_sectors"], lines[4]["global_load_ideal_sectors"]), (8000, 4000))
        self.assertEqual((lines[5]["atomic_operations"], lines[5]["atomic_addresses"]), (64000, 2000))
        self.assertGreater(profile["copies"][0].pop("seconds"), 0)
        self.assertEqual(
            profile["copies"], [{"file": "main.cu", "line": 13, "direction": "device to host", "count": 2, "bytes": 8}]
        )

    def test_a_sample_is_scaled_and_labelled(self):
        self.write("main.cu", MIXED)
        (launch,) = self.profile("--sample", "50", "main.cu")["launches"]
        self.assertEqual((launch["sampled"], launch["profiled_blocks"]), (True, 50))
        self.assertEqual(launch["counters"]["atomic_operations"], 64000)
        self.assertIn("(sampled)", self.lockstep("profile", "--sample=50", "main.cu").stderr)

    def test_the_tutorials_advice_leads_to_a_padded_tile(self):
        def step(number, status):
            limits = ("--max-uncoalesced", "1.5", "--max-bank-conflicts", "1.5")
            return self.lockstep(
                "profile", *limits, f"-DSTEP={number}", "-DSIZE=1024", EXAMPLES / "transpose.cu", status=status
            ).stderr

        self.assertRegex(step(1, 1), r"(?s)stores use 32 sectors for each request, where 4 would do.*__shared__ tile")
        self.assertRegex(step(2, 1), r"(?s)shared loads take 32 wavefronts.*tile\[N\]\[33\]")
        self.assertNotIn("in kernel", step(3, 0))

    def test_advice_goes_to_what_would_save_time(self):
        source = RECORDED / "advice.cu"
        self.lockstep("nvcc", source, "-o", "main")

        def advice(profile):
            return [waste for waste in profile["waste"] if waste["matters"]]

        with self.subTest("mistakes"):
            marks = (re.search(r"; +// advice: (.*)", line) for line in source.read_text().splitlines())
            marked = {(number, mark[1]) for number, mark in enumerate(marks, 1) if mark}
            # In one run the bad launches would take so long that nothing else mattered.
            shapes, profile = (self.profile("main", "--", mode) for mode in ("launches", "mistakes"))
            self.assertEqual({(waste["line"], waste["kind"]) for waste in advice(shapes) + advice(profile)}, marked)
            savings = [waste["seconds"] for waste in advice(profile)]
            self.assertEqual(savings, sorted(savings, reverse=True))
            for kernel in profile["kernels"]:
                launches = [each["seconds"] for each in profile["launches"] if each["kernel"] == kernel["kernel"]]
                for parts in (launches, [line["seconds"] for line in kernel["lines"]]):
                    self.assertAlmostEqual(sum(parts) / kernel["seconds"], 1, 3, kernel["kernel"])
            self.assertEqual(shapes["launches"][0]["bound"], "too_few_blocks")

        with self.subTest("blocks"):
            text = self.lockstep("profile", "--json", "out.json", "main", "--", "blocks").stderr
            rows = re.findall(r"(?m)^square +(\w+) +(\w+) +1 +[\d.]+ us .* (\w+)$", text)
            self.assertEqual([row[:2] for row in rows], [(f"{64 // n}x{64 // n}", f"{n}x{n}") for n in (4, 8, 16, 32)])
            (fastest,) = {row[2] for row in rows}
            self.assertNotEqual(fastest, "32x32")
            shapes = {kernel["kernel"]: kernel["shapes"][0] for kernel in json.loads(self.read("out.json"))["kernels"]}
            for name, shape in shapes.items():
                self.assertEqual("fastest_block" in shape, not name.startswith("fixed"), name)
            self.assertGreaterEqual(shapes["free_index"]["fastest_block"]["block"][0], 128)

        cures = {"pageable": ["cudaMallocHost"], "pinned": ["streams"], "looped": ["in a loop"], "pipelined": []}
        for mode, words in cures.items():
            with self.subTest(mode):
                found = advice(self.profile("--sample=16", "main", "--", mode))
                self.assertEqual([waste["kind"] for waste in found], ["copies"] * len(words))
                for waste, word in zip(found, words, strict=True):
                    self.assertIn(word, waste["advice"])

    def test_a_crash_gives_no_empty_profile(self):
        self.write("main.cu", "int main() { cudaFree(0); abort(); }")
        self.assertIn("there is no profile", self.lockstep("profile", "main.cu", status=1).stderr)


class Occupancy(CommandTest):
    def answer(self, flags):
        return json.loads(self.lockstep("occupancy", "--json", *flags.split()).stdout)

    def test_the_binding_limit_and_better_sizes_are_named(self):
        answer = self.answer("--gpu h100 --registers 72 --static-shared 0 --dynamic-shared 0 --block 512")
        self.assertEqual((answer["blocks_per_sm"], answer["limited_by"]), (1, "registers"))
        self.assertEqual(answer["better_block_sizes"], [32, 64, 128, 224, 448, 896])

    def test_a_problem_gets_its_grid(self):
        problem = self.answer("--block 4x3 --problem 11x5")["problem"]
        self.assertEqual((problem["grid"], problem["threads"], problem["idle_threads"]), ([3, 2, 1], 72, 17))

    def test_each_gpu_has_its_own_limits(self):
        blocks = {gpu: self.answer(f"--gpu {gpu} --block 32")["blocks_per_sm"] for gpu in ("T4", "v100", "RTX-4090")}
        self.assertEqual(blocks, {"T4": 16, "v100": 32, "RTX-4090": 24})
        self.assertEqual(self.answer("--gpu a100 --block 32")["gpu_data"], "documentation")

    def test_a_run_presents_and_enforces_the_chosen_gpu(self):
        self.write(
            "main.cu",
            """__global__ void k() {}
               int main() {
                 cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
                 printf("%d.%d %d", p.major, p.minor,
                        cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 70000));
               }""",
        )
        self.assertEqual(self.lockstep("run", "--gpu", "t4", "main.cu").stdout, "7.5 1")
        self.assertEqual(self.lockstep("run", "main.cu").stdout, "9.0 0")

    def test_mistakes_are_named(self):
        for flags, message in {
            "--block 0": "from 1 to 1024",
            "--block 64x64": "at most 1024",
            "--gpu k80": "t4, v100",
            "--registers 8": "--block 256",
            "--block": "needs a value",
        }.items():
            self.assertIn(message, self.lockstep("occupancy", *flags.split(), status=1).stderr)
