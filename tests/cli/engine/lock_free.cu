// Loops with atomics in which no thread waits for another, though lanes leave at different times and then write.
#include "../programs/expect.h"

constexpr int kJobs = 1000, kThreads = 2 * 96;

__global__ void take_tickets(int* next, int* done, int jobs) {
  for (int job; (job = atomicAdd(next, 1)) < jobs;) done[job] += 1;
  atomicAdd(next + 1, 1);
}

__global__ void count_down(int* next, int* done, int jobs) {
  for (int job; (job = jobs + atomicSub(next, 1)) > 0;) done[job - 1] += 1;
  atomicAdd(next + 1, 1);
}

__global__ void tickets_for_warps(int* next, int* done, int jobs) {
  for (;;) {
    int first = 0;
    if (threadIdx.x % 32 == 0) first = atomicAdd(next, 32);
    const int job = __shfl_sync(~0u, first, 0) + threadIdx.x % 32;
    if (job - int(threadIdx.x % 32) >= jobs) break;
    if (job < jobs) done[job] += 1;
  }
  atomicAdd(next + 1, 1);
}

__global__ void tickets_for_blocks(int* next, int* done, int jobs) {
  __shared__ int job;
  for (;;) {
    if (threadIdx.x == 0) job = atomicAdd(next, 1);
    __syncthreads();
    if (job >= jobs) break;
    if (threadIdx.x == 1) done[job] += 1;
    __syncthreads();
  }
  atomicAdd(next + 1, 1);
}

// The bound is read again on each trip, since the stores might have changed it.
__global__ void reread_bound(int* next, int* done, int) {
  for (int job = blockIdx.x * blockDim.x + threadIdx.x; job < next[2]; job += kThreads) done[atomicAdd(next, 1)] += 1;
  atomicAdd(next + 1, 1);
}

__global__ void float_maximum(int* next, int* done, int jobs) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int found = *next; thread > __int_as_float(found);) {
    const int expected = found;
    if ((found = atomicCAS(next, expected, __float_as_int(thread))) == expected) break;
  }
  for (int job = thread; job < jobs; job += kThreads) done[job] += 1;
  atomicAdd(next + 1, 1);
}

int main() {
  int* cells;
  cudaMallocManaged(&cells, (3 + kJobs) * sizeof(int));
  for (auto kernel : {take_tickets, count_down, tickets_for_warps, tickets_for_blocks, reread_bound, float_maximum}) {
    memset(cells, 0, (3 + kJobs) * sizeof(int));
    cells[2] = kJobs;
    kernel<<<2, kThreads / 2>>>(cells, cells + 3, kJobs);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && cells[1] == kThreads);
    for (int job = 0; job < kJobs; ++job) EXPECT(cells[3 + job] == 1);
  }
}
