// A product of matrices of halves, 1024 on a side, on tensor cores.
#include <cuda_fp16.h>
#include <mma.h>

#include "timer.h"

using namespace nvcuda::wmma;
constexpr int kSide = 1024;

/// Each of a block's 2 by 2 warps has so many by so many tiles.
template <int tiles, bool staged, int padding>
__global__ void product(const half* a, const half* b, float* c, int n) {
  constexpr int kWidth = 32 * tiles, kDepth = 32;
  __shared__ __align__(32) half left[kWidth][kDepth + padding], right[kDepth][kWidth + padding];
  const int warp = threadIdx.x / 32, top = blockIdx.y * kWidth, first = blockIdx.x * kWidth;
  const int row = warp / 2 * 16 * tiles, column = warp % 2 * 16 * tiles;
  fragment<accumulator, 16, 16, 16, float> sums[tiles][tiles];
#pragma unroll
  for (int i = 0; i < tiles * tiles; i++) fill_fragment(sums[i / tiles][i % tiles], 0);
  for (int k = 0; k < n; k += kDepth) {
    if (staged) {
      __syncthreads();
      for (int i = 8 * threadIdx.x; i < kWidth * kDepth; i += 8 * 128) {
        *(int4*)&left[i / kDepth][i % kDepth] = *(const int4*)&a[(top + i / kDepth) * n + k + i % kDepth];
        *(int4*)&right[i / kWidth][i % kWidth] = *(const int4*)&b[(k + i / kWidth) * n + first + i % kWidth];
      }
      __syncthreads();
    }
#pragma unroll
    for (int step = 0; step < kDepth; step += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> x[tiles];
      fragment<matrix_b, 16, 16, 16, half, row_major> y[tiles];
#pragma unroll
      for (int i = 0; i < tiles; i++) {
        if (staged) {
          load_matrix_sync(x[i], &left[row + 16 * i][step], kDepth + padding);
          load_matrix_sync(y[i], &right[step][column + 16 * i], kWidth + padding);
        } else {
          load_matrix_sync(x[i], &a[(top + row + 16 * i) * n + k + step], n);
          load_matrix_sync(y[i], &b[(k + step) * n + first + column + 16 * i], n);
        }
      }
#pragma unroll
      for (int i = 0; i < tiles * tiles; i++)
        mma_sync(sums[i / tiles][i % tiles], x[i / tiles], y[i % tiles], sums[i / tiles][i % tiles]);
    }
  }
#pragma unroll
  for (int i = 0; i < tiles * tiles; i++) {
    store_matrix_sync(&c[(top + row + i / tiles * 16) * n + first + column + i % tiles * 16],
                      sums[i / tiles][i % tiles], n, mem_row_major);
  }
}

int main() {
  const auto small = [](unsigned i) { return __float2half(mix(i) % 16 / 16.f); };
  const half *a = device_array<half>(kSide * kSide, small), *b = device_array<half>(kSide * kSide, small);
  float* c = random_floats(kSide * kSide);
  time_it("one_tile", [&] { product<1, false, 0><<<dim3(32, 32), 128>>>(a, b, c, kSide); });
  time_it("four_tiles", [&] { product<2, false, 0><<<dim3(16, 16), 128>>>(a, b, c, kSide); });
  time_it("staged", [&] { product<2, true, 0><<<dim3(16, 16), 128>>>(a, b, c, kSide); });
  time_it("staged_and_padded", [&] { product<2, true, 8><<<dim3(16, 16), 128>>>(a, b, c, kSide); });
}
