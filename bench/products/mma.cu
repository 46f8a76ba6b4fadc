// The product of sgemm_tiled, from halves, as libraries write it: each of four warps has 64 by 64 sums, and each trip
// has 16 ldmatrix and 64 mma.sync.
#include "halves.h"

constexpr int kTile = 128, kDepth = 32, kPad = 8;

__device__ unsigned shared_address(const half* pointer) { return __cvta_generic_to_shared(pointer); }

__global__ void __launch_bounds__(128) product(const half* a, const half* b, float* c, int n) {
  __shared__ __align__(16) half left[kTile][kDepth + kPad], right[kDepth][kTile + kPad];
  const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 64, side = threadIdx.x / 32 % 2 * 64;
  a += blockIdx.y * kTile * n, b += blockIdx.x * kTile;
  float d[4][8][4] = {};
  for (int base = 0; base < n; base += kDepth) {
#pragma unroll 1
    for (int at = threadIdx.x; at < kTile * kDepth / 8; at += 128) {
      *(uint4*)&left[at / 4][at % 4 * 8] = *(const uint4*)&a[at / 4 * n + base + at % 4 * 8];
      *(uint4*)&right[at / 16][at % 16 * 8] = *(const uint4*)&b[(base + at / 16) * n + at % 16 * 8];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; k += 16) {
      unsigned x[4][4], y[4][4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(x[i][0]), "=r"(x[i][1]), "=r"(x[i][2]), "=r"(x[i][3])
                     : "r"(shared_address(&left[top + 16 * i + lane % 16][k + lane / 16 * 8]))
                     : "memory");
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(y[i][0]), "=r"(y[i][1]), "=r"(y[i][2]), "=r"(y[i][3])
                     : "r"(shared_address(&right[k + lane % 16][side + 16 * i + lane / 16 * 8]))
                     : "memory");
      }
#pragma unroll
      for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) {
          asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
              : "+f"(d[i][j][0]), "+f"(d[i][j][1]), "+f"(d[i][j][2]), "+f"(d[i][j][3])
              : "r"(x[i][0]), "r"(x[i][1]), "r"(x[i][2]), "r"(x[i][3]), "r"(y[j / 2][j % 2 * 2]),
                "r"(y[j / 2][j % 2 * 2 + 1]));
        }
      }
    }
    __syncthreads();
  }
  c += (blockIdx.y * kTile + top + lane / 4) * n + blockIdx.x * kTile + side + lane % 4 * 2;
#pragma unroll
  for (int at = 0; at < 64; ++at) {
    const float* pair = &d[at / 16][at % 8][at / 8 % 2 * 2];
    *(float2*)&c[at / 8 * 8 * n + at % 8 * 8] = make_float2(pair[0], pair[1]);
  }
}

int main() {
  return measure_product("mma", [](const half* a, const half* b, float* c, int n) {
    product<<<dim3(n / kTile, n / kTile), 128>>>(a, b, c, n);
  });
}
