// Arithmetic with .ftz gives the same bits whether the CPU flushes, in the first kernel, or the code does.
#include "../programs/expect.h"

constexpr int kEdges = 16, kCases = kEdges * kEdges * kEdges, kResults = 8;
__device__ const float edges[kEdges] = {
    0, -0.0f, 1e-45f, -1e-40f, 0x1p-126f, -0x1.000002p-126f, 0x1.fffffep-126f, 0x1p-125f,
    0x1p-63f, 0x1.fffffep-64f, 0.5f, 0x1.fffffep-1f, 1, -1, 2, 0x1p126f};
__managed__ float results[2][kCases][kResults], kept;

template <bool KeepsSubnormals>
__global__ void compute() {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float a = edges[i % kEdges], b = edges[i / kEdges % kEdges], c = edges[i / kEdges / kEdges];
  float* out = results[KeepsSubnormals][i];
  asm("fma.rn.ftz.f32 %0, %1, %2, %3;" : "=f"(out[0]) : "f"(a), "f"(b), "f"(c));
  asm("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(out[1]) : "f"(a), "f"(b));
  asm("mul.rn.ftz.f32 %0, %1, 0f3F800000;" : "=f"(out[2]) : "f"(a));
  asm("sub.rn.ftz.f32 %0, %1, %2;" : "=f"(out[3]) : "f"(a), "f"(b));
  asm("div.approx.ftz.f32 %0, %1, %2;" : "=f"(out[4]) : "f"(a), "f"(b));
  asm("min.ftz.f32 %0, %1, %2;" : "=f"(out[5]) : "f"(a), "f"(b));
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(out[6]) : "f"(a));
  // A test of the bits must not become a comparison of reals, to which a subnormal number is 0.
  unsigned magnitude;
  asm("and.b32 %0, %1, 0x7fffffff;" : "=r"(magnitude) : "r"(__float_as_uint(a)));
  out[7] = magnitude == 0 ? b : a;
  if (KeepsSubnormals && i == 2) kept = a + a;
}

int main() {
  compute<false><<<kCases / 64, 64>>>();
  compute<true><<<kCases / 64, 64>>>();
  cudaDeviceSynchronize();
  for (int i = 0; i < kCases; i++) {
    for (int j = 0; j < kResults; j++) {
      const float first = results[0][i][j], second = results[1][i][j];
      if (!(isnan(first) && isnan(second)) && memcmp(&first, &second, sizeof first) != 0)
        printf("case %d, result %d: %a and %a\n", i, j, first, second);
    }
  }
  EXPECT(kept == 0x1p-148f);
}
