#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cstdio>

__global__ void fill(float* numbers, __half* half, double value) {
  numbers[threadIdx.x] = 1;
  if (threadIdx.x == 0) *half = __double2half(value);
}

int main() {
  float *numbers, sum;
  __half* half;
  cudaMalloc(&numbers, 32 * sizeof(float));
  cudaMallocManaged(&half, sizeof *half);
  fill<<<1, 32>>>(numbers, half, 1.5);
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSasum(handle, 32, numbers, 1, &sum);
  cudaDeviceSynchronize();
  printf("%g %g\n", sum, __half2float(*half));
}
