// Asynchronous copies behind a barrier object, whose accesses are no plain loads or stores.
#include <cstdio>
#include <cuda/barrier>

__global__ void reverse(const int* in, int* out) {
  __shared__ int staged[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
  if (threadIdx.x == 0) init(&arrived, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<4>(4), arrived);
  arrived.arrive_and_wait();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}

int main() {
  int* data;
  cudaMallocManaged(&data, 128 * sizeof(int));
  for (int i = 0; i < 64; i++) data[i] = i;
  reverse<<<1, 64>>>(data, data + 64);
  cudaDeviceSynchronize();
  printf("%d\n", data[64]);
}
