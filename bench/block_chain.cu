// Each of N blocks waits for the one before, and then reads results from all along the chain.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void chain(volatile int* ready, unsigned* results) {
  if (threadIdx.x != 0) return;
  const int block = blockIdx.x;
  while (block && !ready[block - 1]) {
  }
  __threadfence();
  results[block] = block ? results[block - 1] + results[block / 2] + results[0] : 1;
  __threadfence();
  ready[block] = 1;
}

int main(int, char** argv) {
  const int blocks = atoi(argv[1]);
  int* memory;
  if (cudaMalloc(&memory, 2 * blocks * sizeof(int))) return 1;
  for (int launch = 0; launch < 2; ++launch) {
    cudaMemset(memory, 0, 2 * blocks * sizeof(int));
    const auto start = std::chrono::steady_clock::now();
    chain<<<blocks, 32>>>(memory, reinterpret_cast<unsigned*>(memory) + blocks);
    if (cudaDeviceSynchronize()) return 1;
    printf("chain %.3f\n", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return cudaFree(memory);
}
