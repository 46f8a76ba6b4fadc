// Many small products, so that the cores enter OpenBLAS at the same moment again and again.
#include <cublas_v2.h>

int main() {
  constexpr int kSize = 8, kElements = kSize * kSize, kBatch = 20000;
  cuComplex *a, *c;
  cudaMallocManaged(&a, kBatch * kElements * sizeof *a);
  cudaMallocManaged(&c, kBatch * kElements * sizeof *c);
  for (int i = 0; i < kBatch * kElements; i++) a[i] = {float(i / kElements % 101), 0};
  cublasHandle_t handle;
  cublasCreate(&handle);
  const cuComplex one = {1, 0}, zero = {};
  int wrong = 0;
  for (int round = 0; round < 20; round++) {
    cublasCgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, kSize, kSize, kSize, &one, a, kSize, kElements, a, kSize,
                              kElements, &zero, c, kSize, kElements, kBatch);
    cudaDeviceSynchronize();
    for (int i = 0; i < kBatch * kElements; i++) wrong += c[i].x != kSize * a[i].x * a[i].x;
  }
  printf("%d wrong\n", wrong);
}
