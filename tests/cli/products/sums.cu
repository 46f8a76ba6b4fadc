// Sums whose last bits tell which rule made them. Each is printed as its distance from C, in units of 2^-24.
#include <cuda_fp16.h>

#include <cstdio>

// The first `terms` products along k are each that many units.
__global__ void add(float c, int terms, float units) {
  const auto pair = [&](int k, float value) {
    const half2 both = __floats2half2_rn(k < terms ? value : 0, k + 1 < terms ? value : 0);
    return *reinterpret_cast<const unsigned*>(&both);
  };
  const int k = threadIdx.x % 4 * 2;
  float d[4] = {c, c, c, c};
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%5,%5}, {%6,%6}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(pair(k, units / 4096)), "r"(pair(k + 8, units / 4096)), "r"(pair(-16, 1.f / 4096)));
  if (threadIdx.x == 0) printf("%g\n", (d[0] - c) * 0x1p24);
}

int main() {
  add<<<1, 32>>>(2, 16, 1);    // Only 25 bits of fraction keep these.
  add<<<1, 32>>>(1, 1, 1.5f);  // Only rounding to nearest keeps this.
  return cudaDeviceSynchronize();
}
