"""What the flags do to device code."""

import re

from harness import CommandTest


class Arithmetic(CommandTest):
    def ptx(self, body, *flags):
        self.write("k.cu", f"__global__ void k(float* out, float a, float b, float c, int n) {{\n{body}\n}}")
        self.lockstep("nvcc", "-ptx", *flags, "k.cu")
        return self.read("k.ptx")

    def arithmetic(self, body, *flags):
        return re.findall(r"^\t((?!ld|st|mov)[\w.]+\.f32)", self.ptx(body, *flags), re.MULTILINE)

    def test_a_product_and_a_sum_fuse_across_statements(self):
        self.assertEqual(self.arithmetic("float p = a * b; *out = p + c;"), ["fma.rn.f32"])

    def test_what_must_not_fuse(self):
        for body, flags in [
            ("*out = a * b + c;", ["--fmad=false"]),
            ("*out = __fmul_rn(a, b) + c;", []),
            ("*out = __fadd_rn(a * b, c);", []),
        ]:
            self.assertEqual(self.arithmetic(body, *flags), ["mul.rn.f32", "add.rn.f32"], body)

    def test_precision_flags(self):
        for flags, expected in [
            ([], ["sqrt.rn.f32", "div.rn.f32"]),
            (["--ftz=true"], ["sqrt.rn.ftz.f32", "div.rn.ftz.f32"]),
            (["--prec-div=false", "--prec-sqrt=false"], ["sqrt.approx.f32", "div.full.f32"]),
            (["--use_fast_math"], ["sqrt.approx.ftz.f32", "div.approx.ftz.f32"]),
            (["--ftz=false", "--prec-div=true", "--use_fast_math"], ["sqrt.approx.f32", "div.rn.f32"]),
        ]:
            self.assertEqual(self.arithmetic("*out = sqrtf(a) / b;", *flags), expected, flags)

    def test_fast_math_chooses_the_intrinsics(self):
        self.assertNotIn("sin.approx", self.ptx("*out = sinf(a);"))
        self.assertIn("sin.approx", self.ptx("*out = sin(a);", "--use_fast_math"))

    def test_device_code_is_optimised_and_self_contained_and_has_the_users_lines(self):
        ptx = self.ptx("atomicAdd(out, __shfl_sync(~0u, powf(a, b), threadIdx.x));", "-O0", "-g", "-G")
        self.assertNotRegex(ptx, r"\.extern|\tcall")
        self.assertEqual(re.findall(r'\.file\s+\d+ "(.*)"', ptx), ["./k.cu", "/lib/lockstep/routines/powf"])
        self.assertRegex(ptx, r"\.loc\s+1 2 ")

    def test_a_loop_of_unknown_length_stays_one_loop(self):
        ptx = self.ptx("for (int i = 0; i < n; ++i) out[i * 3] = a;", "-O3")
        self.assertEqual(ptx.count("st.global"), 1)
