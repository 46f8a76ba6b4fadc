// expect: uninitialized
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void product(const half* in, float* out) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c; // BUG
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}
int main() {
  float *data, host[256];
  cudaMalloc(&data, 2 * sizeof host);
  cudaMemset(data, 0, 2 * sizeof host);
  product<<<1, 32>>>((half*)(data + 256), data);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(data);
}
