// expect: clean
// Every bit of a fresh bitmap is set by atomicOr or cleared by atomicAnd.
#include <cstdio>
__global__ void k(unsigned* p) {
  int i = threadIdx.x;
  if (i & 1) atomicOr(p + i / 32, 1u << i % 32);
  else atomicAnd(p + i / 32, ~(1u << i % 32));
}
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  k<<<1, 128>>>((unsigned*)a);
  cudaMemcpy(host, a, 16, cudaMemcpyDeviceToHost);
  if (host[3] != (int)0xaaaaaaaa) return 1;
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
