#include "expect.h"

__constant__ int table[2];

__global__ void add_from_table(long base, int* out) { *out = base + table[1]; }

int main() {
  int *out, value = 30;
  EXPECT(cudaMallocManaged(&out, sizeof *out) == cudaSuccess);
  EXPECT(cudaMemcpyToSymbol(table, &value, sizeof value, sizeof(int)) == cudaSuccess);

  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  EXPECT(cudaLaunchKernelEx(&config, add_from_table, short(-4), out) == cudaSuccess);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && *out == 26);

  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  int grid = 0, block = 0;
  EXPECT(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add_from_table) == cudaSuccess);
  EXPECT(block == 1024 && grid == 2 * device.multiProcessorCount);
  EXPECT(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add_from_table, 0, 200) == cudaSuccess && block == 128);
}
