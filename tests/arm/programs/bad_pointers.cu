// An Arm CPU ignores a pointer's top byte, and Linux puts programs above bit 47. Neither may let a kernel through.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

__global__ void fill(int* data) { data[threadIdx.x] = 1; }

// A fault spoils the context, so each case has a process.
template <class Pointer>
void attempt(const char* name, Pointer pointer) {
  fflush(stdout);
  if (fork() != 0) return void(wait(nullptr));
  fill<<<1, 32>>>(pointer());
  printf("%s: %s\n", name, cudaGetErrorName(cudaDeviceSynchronize()));
  exit(0);
}

int* on_device(uint64_t top_byte) {
  int* data = nullptr;
  cudaMalloc(&data, 128);
  return reinterpret_cast<int*>(reinterpret_cast<uint64_t>(data) | top_byte << 56);
}

int global[32];

int main() {
  int local[32];
  attempt("device", [] { return on_device(0); });
  attempt("tagged", [] { return on_device(0x20); });
  attempt("global", [] { return global; });
  attempt("heap", [] { return new int[32]; });
  attempt("stack", [&] { return local; });
}
