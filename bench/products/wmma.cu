// The product of sgemm_tiled, from halves, with one warp for each tile of 16 by 16.
#include <mma.h>

#include "halves.h"

using namespace nvcuda::wmma;

__global__ void product(const half* a, const half* b, float* c, int n) {
  const int col = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 16;
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0.0f);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + row * n + k, n);
    load_matrix_sync(right, b + k * n + col, n);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c + row * n + col, sums, n, mem_row_major);
}

int main() {
  return measure_product("wmma", [](const half* a, const half* b, float* c, int n) {
    product<<<dim3(n / 64, n / 64), dim3(128, 4)>>>(a, b, c, n);
  });
}
