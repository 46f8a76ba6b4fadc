// expect: race
// fwrite reads pinned memory that an asynchronous copy is filling.
#include <cstdio>

int main() {
  static int host[1024];
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  int* pinned;
  cudaMemcpy(a, host, 4096, cudaMemcpyHostToDevice);
  cudaMallocHost(&pinned, 4096);
  FILE* file = tmpfile();
  cudaMemcpyAsync(pinned, a, 4096, cudaMemcpyDeviceToHost, s);  // BUG
  fwrite(pinned, 1, 4096, file);  // BUG
  cudaDeviceSynchronize();
  cudaFreeHost(pinned);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
  puts("done");
}
