// The product of sgemm_tiled, from halves. A warpgroup has 64 by 256 sums, and each trip has four wgmma. It needs
// sm_90a.
#include "halves.h"

constexpr int kRows = 64, kColumns = 256, kDepth = 64;

// Unswizzled, with 128 bytes from one core matrix to the next along k.
__device__ uint64_t descriptor(const uint4* start) {
  return __cvta_generic_to_shared(start) / 16 | uint64_t{8} << 16 | uint64_t{kDepth} << 32;
}

#define FOUR(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define SIXTY_FOUR(i) SIXTEEN(i), SIXTEEN(i + 16), SIXTEEN(i + 32), SIXTEEN(i + 48)
#define TEN(x) "%" #x "0,%" #x "1,%" #x "2,%" #x "3,%" #x "4,%" #x "5,%" #x "6,%" #x "7,%" #x "8,%" #x "9,"
#define SUMS                                                             \
  TEN()                                                                  \
  TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) \
      TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127"

__global__ void __launch_bounds__(128) product(const half* a, const half* b, float* c, int n) {
  __shared__ __align__(128) uint4 left[kRows / 8][kDepth / 8][8], right[kColumns / 8][kDepth];
  a += blockIdx.y * kRows * n, b += blockIdx.x * kColumns;
  float d[128] = {};
  for (int base = 0; base < n; base += kDepth) {
#pragma unroll 1
    for (int at = threadIdx.x; at < kRows * kDepth / 8; at += 128)
      left[at / 64][at % 8][at / 8 % 8] = *(const uint4*)&a[at / 8 * n + base + at % 8 * 8];
#pragma unroll 1
    for (int at = threadIdx.x; at < kColumns * kDepth / 8; at += 128)
      right[at % 32][at / 32] = *(const uint4*)&b[(base + at / 32) * n + at % 32 * 8];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int k = 0; k < kDepth; k += 16) {
      asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {" SUMS "}, %128, %129, 1, 1, 1, 0, 1;"
                   : SIXTY_FOUR(0), SIXTY_FOUR(64)
                   : "l"(descriptor(left[0][k / 8])), "l"(descriptor(&right[0][k])));
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
    __syncthreads();
  }
  const int lane = threadIdx.x % 32;
  c += (blockIdx.y * kRows + threadIdx.x / 32 * 16 + lane / 4) * n + blockIdx.x * kColumns + lane % 4 * 2;
#pragma unroll
  for (int at = 0; at < 64; ++at) *(float2*)&c[at % 2 * 8 * n + at / 2 * 8] = make_float2(d[2 * at], d[2 * at + 1]);
}

int main() {
  return measure_product("wgmma", [](const half* a, const half* b, float* c, int n) {
    product<<<dim3(n / kColumns, n / kRows), 128>>>(a, b, c, n);
  });
}
