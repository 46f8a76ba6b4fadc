// expect: uninitialized
#include <cublas_v2.h>
int main() {
  float *a, *c, one = 1, zero = 0;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaMalloc(&a, 64 * sizeof(float));
  cudaMalloc(&c, 64 * sizeof(float));
  cudaMemset(a, 0, 64 * sizeof(float));
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, 8, a, 8, &one, c, 8); // BUG
  return cudaFree(a) || cudaFree(c);
}
