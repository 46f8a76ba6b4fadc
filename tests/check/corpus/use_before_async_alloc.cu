// expect: race
// Memory from cudaMallocAsync is used in another stream with no order after the allocation.
#include <cstdio>
__global__ void fill(int* p) { p[threadIdx.x] = 1; }  // BUG
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  int* p;
  cudaMallocAsync(&p, 4096, s);  // BUG
  fill<<<1, 32>>>(p);  // BUG
  cudaDeviceSynchronize();
  cudaFree(p);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
