// The warp that passes a barrier sees the atomics of the warps that returned before it.
#include <cstdio>
__global__ void k(int* count, int* out) {
  if (threadIdx.x >= 32) {
    atomicAdd(count + blockIdx.x, 1);
    return;
  }
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = atomicAdd(count + blockIdx.x, 0);
}
int main() {
  int *count, *out, wrong = 0;
  cudaMalloc(&count, 800);
  cudaMemset(count, 0, 800);
  cudaMallocManaged(&out, 800);
  k<<<200, 128>>>(count, out);
  cudaDeviceSynchronize();
  for (int b = 0; b < 200; b++) wrong += out[b] != 96;
  printf("%d wrong\n", wrong);
  cudaFree(count), cudaFree(out);
}
