// expect: race
#include <cuda_pipeline.h>
__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, sizeof(int));
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x]; // BUG
  __pipeline_wait_prior(0);
}
int main() {
  int* data;
  cudaMalloc(&data, 512);
  cudaMemset(data, 0, 512);
  reverse<<<1, 64>>>(data, data + 64);
  return cudaFree(data);
}
