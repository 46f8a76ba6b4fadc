// A test framework sets and restores its SIGSEGV handler around each test. A kernel's fault is still a CUDA error.
#include <csignal>
#include <cstdio>
#include <unistd.h>
__global__ void k(int* p) { p[threadIdx.x] = 1; }
void test(int* p) {
  struct sigaction own = {}, before;
  own.sa_handler = [](int) { _exit(70); };
  sigaction(SIGSEGV, &own, &before);
  k<<<1, 32>>>(p);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  fflush(stdout);
  sigaction(SIGSEGV, &before, nullptr);
}
int main() {
  int* p;
  cudaMalloc(&p, 128);
  test(p);
  test(nullptr);
}
