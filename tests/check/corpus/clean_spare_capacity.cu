// expect: clean
// A buffer with spare room is copied back whole, and only its filled part is used.
#include <cstdio>
__global__ void k(int* p, int n) { if (threadIdx.x < n) p[threadIdx.x] = threadIdx.x; }
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  k<<<1, 128>>>(a, 100);
  cudaMemcpy(host, a, 4096, cudaMemcpyDeviceToHost);
  if (host[99] != 99) return 1;
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
