// expect: race
// __ldcg and __stcg are weak accesses, so they race between blocks.
#include <cstdio>
__global__ void k(int* p) {
  int i = blockIdx.x * 64 + threadIdx.x;
  __stcg(p + i, __ldcg(p + (i + 64) % 128) + 1);  // BUG
}
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  cudaMemset(a, 0, 4096);
  k<<<2, 64>>>(a);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
