"""Device code means what it does under nvcc. The probes have a GPU's answers; these cover the other builds."""

import re

from harness import CommandTest

UNDEFINED = r"""#include <cuda_fp16.h>
__device__ volatile float in[] = {300, 0, 32, 1 + 1.f / 1024, -1 - 1.f / 512};
__device__ int stored;
__global__ void show(const bool* flags) {
  const float big = in[0];
  const int zero = in[1], width = in[2], index = threadIdx.x + 3;
  stored = 9 / zero;
  const __half2 a = __float2half2_rn(in[3]), c = __float2half2_rn(in[4]);
  printf("<%d %d %d %x %d %d %d %g %g>\n", (unsigned char)big, (int)INFINITY, zero == 0, (1u << width) - 1,
         flags[0] ? 1 : 0, !flags[0], index * 1103515245 + 12345 < 0, (double)(__int128)(big * 1e30),
         __low2float(a * a + c));
}
int main() {
  bool* flags;
  cudaMalloc(&flags, 1);
  cudaMemset(flags, 0xfe, 1);
  show<<<1, 1>>>(flags);
  return cudaFree(flags);
}
"""


class Language(CommandTest):
    def run_kernel(self, body, preamble="", status=0):
        self.write(
            "main.cu",
            f"""{preamble}
__global__ void kernel(int one) {{ {body} }}
int main() {{ kernel<<<1, 1>>>(1); return cudaDeviceSynchronize() != cudaSuccess; }}
""",
        )
        return self.lockstep("run", "-w", "main.cu", status=status).stdout

    def accesses(self, source, *flags):
        """The loads and stores through pointers, in order."""
        self.write("main.cu", source)
        self.lockstep("nvcc", "-ptx", *flags, "main.cu")
        return " ".join(re.findall(r"^\t(ld|st)\.(?:global\.(?:nc\.)?)?[bu]32", self.read("main.ptx"), re.MULTILINE))

    def test_each_build_gives_the_same_values(self):
        self.write("main.cu", UNDEFINED)
        for command in (["run"], ["check"], ["debug", "--batch", "--ex=continue"]):
            with self.subTest(command[0]):
                output = self.lockstep(*command, "-w", "main.cu").stdout
                self.assertIn("<44 2147483647 1 ffffffff 1 0 1 3e+32 9.53674e-07>", output)

    def test_large_structs_are_copied_and_cleared_by_words(self):
        source = "struct Row { int cells[50]; };\n__global__ void kernel(Row* rows) { BODY; }"
        self.assertEqual(self.accesses(source.replace("BODY", "rows[0] = rows[1]")), "ld st")
        self.assertEqual(self.accesses(source.replace("BODY", "rows[0] = {}")), "st")
        # These take any address.
        self.assertEqual(self.accesses(source.replace("BODY", "memcpy(rows, rows + 1, sizeof(Row))")), "")

    def test_a_branch_on_an_unset_variable_deletes_nothing(self):
        preamble = "__device__ void set(int* p, bool wanted) { if (wanted) *p = 1; }"
        body = 'int a, b; set(&b, false); if (a) printf("a"); if (b) printf("b"); printf("end");'
        self.assertTrue(self.run_kernel(body, preamble).endswith("end"))

    def test_a_shift_by_the_warp_s_size_gives_zero(self):
        body = 'const unsigned mask = (1 << warpSize) - 1; printf("%x %d", mask, warpSize);'
        self.assertEqual(self.run_kernel(body), "ffffffff 32")

    def test_a_store_through_null_faults(self):
        self.run_kernel("int* p = nullptr; *p = one;", status=1)

    def test_math_builtins_are_the_library_s(self):
        body = 'printf("%.4f %.4f %.0f", __builtin_expf(one), __builtin_cbrt(2. * one), __builtin_fmod(1e22 * one, 7));'
        self.assertEqual(self.run_kernel(body), "2.7183 1.2599 4")

    def test_no_restricted_access_crosses_a_synchronization(self):
        for between in ("__syncthreads()", "__syncwarp()", "__threadfence()", "atomicAdd(other, 1)", "elsewhere()"):
            with self.subTest(between):
                source = f"""extern __device__ void elsewhere();
__global__ void kernel(int* __restrict__ p, int* __restrict__ other) {{ *p = 1; {between}; *p += 1; }}"""
                self.assertEqual(self.accesses(source, "-rdc=true"), "st ld st")

    def test_restrict_still_saves_loads_between_barriers(self):
        source = """__global__ void kernel(const int* __restrict__ in, int* __restrict__ out) {
  __syncthreads(); out[0] = *in; out[9] = *in; }"""
        self.assertEqual(self.accesses(source), "ld st st")
