// Threads that wait for one another in each way that a GPU allows.
#include "../programs/expect.h"

__global__ void lock_between_lanes(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *(volatile int*)count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void take_turns(volatile int* turn) {
  if (threadIdx.x == 0) {
    for (int ball = 0; ball < 6; ball += 2) {
      while (*turn != ball) {
      }
      *turn = ball + 1;
    }
  } else {
    while (*turn < 6) {
      if (*turn % 2 == 1) atomicAdd((int*)turn, 1);
    }
  }
}

__global__ void retry_swap(int* count) {
  int seen = *count, expected;
  do {
    expected = seen;
    seen = atomicCAS(count, expected, expected + 1);
  } while (seen != expected);
}

// Every block must be resident at once, and keep its registers and shared memory meanwhile.
__global__ void meet_across_grid(int* arrivals, int* sums) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  int own = threadIdx.x;
  for (int round = 1; round <= 3; ++round) {
    __syncthreads();
    atomicAdd(&total, own++);
    if (threadIdx.x == 0) {
      atomicAdd(arrivals, 1);
      while (*(volatile int*)arrivals < round * gridDim.x) {
      }
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

__global__ void wait_for_last_warp(int* seen) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x / 32 == 3) flag = 7;
  while (flag == 0) {
  }
  seen[threadIdx.x] = flag;
}

int main() {
  int* cells;
  cudaMallocManaged(&cells, 256 * sizeof(int));
  const auto clear = [&] { memset(cells, 0, 256 * sizeof(int)); };

  clear();
  lock_between_lanes<<<3, 40>>>(cells, cells + 1);
  take_turns<<<1, 2>>>(cells + 3);
  retry_swap<<<3, 40>>>(cells + 2);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && cells[1] == 120 && cells[2] == 120 && cells[3] == 6);

  clear();
  meet_across_grid<<<100, 96>>>(cells, cells + 1);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (int block = 0; block < 100; ++block) EXPECT(cells[1 + block] == 3 * (95 * 96 / 2) + 3 * 96);

  wait_for_last_warp<<<1, 128>>>(cells);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (int thread = 0; thread < 128; ++thread) EXPECT(cells[thread] == 7);
}
