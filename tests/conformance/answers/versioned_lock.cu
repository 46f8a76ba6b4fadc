// flags: -arch=sm_90
// A lock whose compare-and-swap expects what it last found, as a lock-free retry does.
#include <cstdio>
__global__ void k(unsigned* word, volatile int* count) {
  unsigned old = *(volatile unsigned*)word;
  for (;;) {
    unsigned seen = atomicCAS(word, old, old | 1);
    if (seen == old && !(old & 1)) break;
    old = seen;
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicAdd(word, 1);
}
int main() {
  int *g, count;
  cudaMalloc(&g, 8);
  cudaMemset(g, 0, 8);
  k<<<1, 32>>>((unsigned*)g, g + 1);
  cudaMemcpy(&count, g + 1, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", count);
}
