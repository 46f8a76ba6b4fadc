// expect: race
// A device-to-device cudaMemcpy does not block the host on a GPU, so it races with a non-blocking stream.
#include <cstdio>
__global__ void fill(int* p) { p[threadIdx.x] = 1; }  // BUG
int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaMemcpy(b, host, 4096, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  cudaMemcpy(a, b, 4096, cudaMemcpyDeviceToDevice);  // BUG
  fill<<<1, 32, 0, s>>>(a);  // BUG
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
