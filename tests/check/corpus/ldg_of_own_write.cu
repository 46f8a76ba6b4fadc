// expect: race
// __ldg reads what the same kernel writes (input aliases output), which may be stale on a GPU.
#include <cstdio>
__global__ void k(int* out, const int* in) {
  out[threadIdx.x] = 5;  // BUG
  __syncthreads();
  out[64 + threadIdx.x] = __ldg(in + 63 - threadIdx.x);  // BUG
}
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  k<<<1, 64>>>(a, a);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
