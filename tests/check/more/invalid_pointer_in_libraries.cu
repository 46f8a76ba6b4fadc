// expect: invalid-pointer
// The C library is given device pointers, and copies overlap.
#include <cstdio>
#include <cstring>

int main() {
  char *text, host[64] = "words";
  cudaMalloc(&text, 256);
  cudaMemset(text, 0, 256);
  cudaMemcpy2D(text + 16, 32, text, 32, 16, 8, cudaMemcpyDeviceToDevice);
  cudaMemcpy(text, text, 64, cudaMemcpyDeviceToDevice);
  cudaMemcpy2D(text + 8, 32, text, 32, 16, 8, cudaMemcpyDeviceToDevice);  // ALSO api-error: a second buffer
  int sum = memcmp(host, text, 8);  // BUG: use cudaMemcpy
  sum += strlen(text);              // BUG
  printf("%s\n", text);             // BUG
  printf("%p %d\n", text, sum);
  return cudaFree(text);
}
