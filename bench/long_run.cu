// Allocates, copies, launches and frees N times, for measuring whether memory grows with the length of a run.
#include <cstdlib>

__global__ void increment(int* values) { ++values[threadIdx.x]; }

int main(int, char** argv) {
  int values[32] = {};
  const int rounds = atoi(argv[1]);
  for (int round = 0; round < rounds; ++round) {
    int* memory;
    if (cudaMalloc(&memory, sizeof values)) return 1;
    cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
    increment<<<1, 32>>>(memory);
    cudaMemcpy(values, memory, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(memory);
  }
  return values[0] != rounds;
}
