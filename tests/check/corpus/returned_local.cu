// expect: use-after-free
// A local array is read after its function has returned.
#include <cstdio>
__device__ __noinline__ int* make(int v) {
  int own[4] = {v, v, v, v};
  int* volatile p = own;
  return p;
}
__global__ void k(int* out, int at) { *out = make(3)[at]; }  // BUG
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  k<<<1, 1>>>(a, 1);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
