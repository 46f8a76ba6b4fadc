// A long product is added to a large C in one rounding, as on a GPU.
#include <cublas_v2.h>

#include "expect.h"

int main() {
  constexpr int kRows = 3, kColumns = 1100, kDepth = 4096;
  float *a, *b, *c;
  cudaMallocManaged(&a, kRows * kDepth * sizeof(float));
  cudaMallocManaged(&b, kDepth * kColumns * sizeof(float));
  cudaMallocManaged(&c, kRows * kColumns * sizeof(float));
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float alpha = 1, beta = 2;
  for (const bool transposed : {false, true}) {
    for (int i = 0; i < kRows * kDepth; i++) a[i] = 1.0f / kDepth;
    for (int i = 0; i < kDepth * kColumns; i++) b[i] = (transposed ? i % kColumns : i / kDepth) % 3;
    for (int i = 0; i < kRows * kColumns; i++) c[i] = 1 << 22;
    cublasSgemm(handle, CUBLAS_OP_N, transposed ? CUBLAS_OP_T : CUBLAS_OP_N, kRows, kColumns, kDepth, &alpha, a, kRows, b,
                transposed ? kColumns : kDepth, &beta, c, kRows);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < kRows * kColumns; i++) wrong += c[i] != (1 << 23) + i / kRows % 3;
    EXPECT(wrong == 0);
  }
}
