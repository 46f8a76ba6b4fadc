// expect: clean
// The last row of A and the last column of B are never set, and the sums that use them are dropped.
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void product(half* out) {
  __shared__ __align__(32) half left[16][16], right[16][16], sums[16][16];
  for (int i = threadIdx.x; i < 15 * 16; i += 32) left[i / 16][i % 16] = right[i % 16][i / 16] = __int2half_rn(i % 3);
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, half> c;
  fill_fragment(c, __int2half_rn(0));
  load_matrix_sync(a, left[0], 16);
  load_matrix_sync(b, right[0], 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(sums[0], c, 16, mem_row_major);
  for (int i = threadIdx.x; i < 15 * 15; i += 32) out[i] = sums[i / 15][i % 15];
}
int main() {
  half *data, host[15 * 15];
  cudaMalloc(&data, sizeof host);
  product<<<1, 32>>>(data);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(data);
}
