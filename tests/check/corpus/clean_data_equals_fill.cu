// expect: clean
// Managed data that the host wrote holds the word with which new memory is filled.
#include <cstdio>
__global__ void k(const unsigned* p, int* o) { if (p[threadIdx.x] & 1) o[threadIdx.x] = 1; }
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  unsigned* m;
  cudaMallocManaged(&m, 1024);
  for (int i = 0; i < 256; i++) m[i] = 0x8012A500u + i;
  k<<<1, 256>>>(m, a);
  cudaDeviceSynchronize();
  cudaFree(m);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
