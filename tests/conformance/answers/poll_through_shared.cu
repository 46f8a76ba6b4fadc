// Eight blocks wait for each other, and the polled flags reach the loop's exit through shared memory.
#include <cstdio>
__global__ void k(volatile int* flags, int* out) {
  __shared__ int seen[32];
  if (threadIdx.x == 0) flags[blockIdx.x] = 1;
  for (int n = 0; n != gridDim.x;) {
    if (threadIdx.x < gridDim.x) seen[threadIdx.x] = flags[threadIdx.x];
    __syncthreads();
    n = 0;
    for (int i = 0; i < gridDim.x; i++) n += seen[i];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(out, 1);
}
int main() {
  int *g, done;
  cudaMalloc(&g, 256);
  cudaMemset(g, 0, 256);
  k<<<8, 32>>>(g, g + 32);
  cudaMemcpy(&done, g + 32, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", done);
}
