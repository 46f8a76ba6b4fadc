// expect: race
// A plain read meets an atomicCAS, and the reader has no such loop of its own.
#include <cstdio>
__global__ void k(int* keys, int* out) {
  if (blockIdx.x == 0) atomicCAS(keys + threadIdx.x, 0, 1);  // BUG
  else out[threadIdx.x] = keys[threadIdx.x];  // BUG
}
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  cudaMemset(a, 0, 4096);
  k<<<2, 32>>>(a, b);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
