// expect: out-of-bounds
// An index runs past a struct parameter into the next parameter.
#include <cstdio>
struct Weights { int w[4]; };
__global__ void k(int* out, Weights p, int at) { *out = p.w[at]; }  // BUG
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  k<<<1, 1>>>(a, Weights{}, 4);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
