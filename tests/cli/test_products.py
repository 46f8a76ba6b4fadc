"""The settings and the faults of matrix products. tests/hardware holds their bits to a GPU's."""

from harness import HERE, CommandTest

ROOT = HERE.parent.parent
FAULTS = HERE / "products" / "faults.cu"


class Products(CommandTest):
    def test_sums_follow_the_gpu_that_is_presented_unless_they_are_fast(self):
        self.lockstep("nvcc", "-arch=sm_80", HERE / "products" / "sums.cu")
        for gpu, tensor, sums in ("h100", "exact", "16 0"), ("a100", "", "0 0"), ("h100", "fast", "0 2"):
            self.env |= {"LOCKSTEP_GPU": gpu, "LOCKSTEP_TENSOR": tensor}
            self.assertEqual(self.execute("./a.out").stdout.split(), sums.split(), (gpu, tensor))

    def test_fast_sums_of_small_integers_are_a_gpus(self):
        source = ROOT / "tests" / "conformance" / "modern" / "mma_shapes.cu"
        self.env["LOCKSTEP_TENSOR"] = "fast"
        self.assertEqual(
            self.lockstep("run", "-arch=sm_90", source).stdout, source.with_suffix(".expected").read_text()
        )

    def test_faults_name_their_lines(self):
        self.lockstep("nvcc", "-arch=sm_90a", FAULTS)
        lines = {line.split("// ")[-1]: number for number, line in enumerate(FAULTS.read_text().splitlines(), 1)}
        for schedule in "static", "single":
            self.env["LOCKSTEP_SCHEDULE"] = schedule
            for mistake, error, comment in [
                ("misaligned row", "cudaErrorMisalignedAddress", "load"),
                ("far row", "cudaErrorIllegalAddress", "load"),
                ("unused rows", "cudaSuccess", None),
                ("far operand", "cudaErrorIllegalAddress", "product"),
                ("part of a warpgroup", "cudaErrorIllegalInstruction", "fence"),
                ("part of a warp", "cudaSuccess", None),
            ]:
                with self.subTest(mistake, schedule=schedule):
                    done = self.execute("./a.out", mistake)
                    self.assertEqual(done.stdout.strip(), error)
                    if comment:
                        self.assertIn(f"faults.cu:{lines[comment]}", done.stderr)

    def test_the_clock_counts_a_warpgroups_products(self):
        flags = "-arch=sm_90a", "-O3"
        done = self.lockstep("run", "--clock", "gpu", *flags, HERE / "products" / "timed.cu")
        # bench/hardware/products.cu measured these cycles for each product.
        for cycles, measured in zip(done.stdout.split(), (64, 64, 80.5, 18), strict=True):
            self.assertAlmostEqual(float(cycles) / measured, 1, delta=0.15)
