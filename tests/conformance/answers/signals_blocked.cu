// A tiny kernel faults while its caller blocks signals, as one that uses sigwait does.
#include <csignal>
#include <cstdio>
__global__ void k(int* p) { p[threadIdx.x] = 1; }
int main() {
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  k<<<1, 32>>>(nullptr);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
