// Atomics whose results are unused are collected on each core. No program may be able to tell.
#include "expect.h"

constexpr int kBins = 5000, kBlocks = 400, kThreads = 128;

__global__ void count(unsigned* bins, float* total, int* greatest) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[i * 7 % kBins], 2);
  atomicAdd(&bins[i % 3], 1);
  atomicAdd(total, 1.0f);
  atomicMax(greatest, i);
}

// Each thread's operations on its own cell must keep their order.
__global__ void in_order(int* cells) {
  int* cell = cells + threadIdx.x;
  for (int i = 0; i < 100; ++i) {
    atomicAdd(cell, 3);
    atomicAnd(cell, 0xfd);
  }
}

__global__ void read_back(int* cells, const int* same) {
  for (int i = 1; i <= 100; ++i) {
    atomicAdd(cells + threadIdx.x, 1);
    if (same[threadIdx.x] != i) __trap();
  }
}

// The others of the block look after a barrier, through an index, and one of them starts the count again.
__global__ void read_by_others(int* cells, const int* places) {
  for (int i = 0; i < 100; ++i) {
    atomicAdd(cells + threadIdx.x % 4, 1);
    __syncthreads();
    if (i >= 60 && cells[places[threadIdx.x]] != (i - 49) * kThreads / 4) __trap();
    __syncthreads();
    if (i == 49 && threadIdx.x < 4) cells[threadIdx.x] = 0;
    __syncthreads();
  }
}

int main() {
  unsigned* bins;
  float* total;
  int* cells;
  cudaMallocManaged(&bins, kBins * sizeof *bins);
  cudaMallocManaged(&total, sizeof *total);
  cudaMallocManaged(&cells, (2 * kThreads + 1) * sizeof *cells);
  cudaMemset(bins, 0, kBins * sizeof *bins);
  cudaMemset(cells, 0, (2 * kThreads + 1) * sizeof *cells);
  // One at a time, ones add nothing to this.
  *total = 1 << 24;

  count<<<kBlocks, kThreads>>>(bins, total, cells + 2 * kThreads);
  in_order<<<1, kThreads>>>(cells);
  read_back<<<1, kThreads>>>(cells + kThreads, cells + kThreads);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && *total == 1 << 24 && cells[2 * kThreads] == kBlocks * kThreads - 1);
  for (int i = 0; i < kBlocks * kThreads; ++i) bins[i * 7 % kBins] -= 2, bins[i % 3] -= 1;
  for (int bin = 0; bin < kBins; ++bin) EXPECT(bins[bin] == 0);
  int expected = 0;
  for (int i = 0; i < 100; ++i) expected = (expected + 3) & 0xfd;
  for (int thread = 0; thread < kThreads; ++thread) EXPECT(cells[thread] == expected);

  for (int thread = 0; thread < kThreads; ++thread) cells[kThreads + thread] = thread * 7 % 4;
  read_by_others<<<1, kThreads>>>(cells, cells + kThreads);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && cells[0] == 50 * kThreads / 4);
}
