// A variable that only the leader sets is shared by a shuffle, directly, through a group and through a call.
#include <cooperative_groups.h>

__device__ __noinline__ int from_leader(int value) { return __shfl_sync(~0u, value, 0); }

template <int Way>
__global__ void take_tickets(int* counter, int* tickets) {
  int first;
  if (threadIdx.x % 32 == 0) first = atomicAdd(counter, 32);
  if (Way == 0) first = __shfl_sync(~0u, first, 0);
  if (Way == 1) first = cooperative_groups::coalesced_threads().shfl(first, 0);
  if (Way == 2) first = from_leader(first);
  tickets[(first + threadIdx.x % 32) % 64] = 1;
}

int main() {
  for (auto kernel : {take_tickets<0>, take_tickets<1>, take_tickets<2>}) {
    int* memory;
    cudaMallocManaged(&memory, 65 * sizeof(int));
    cudaMemset(memory, 0, 65 * sizeof(int));
    kernel<<<1, 64>>>(memory + 64, memory);
    cudaDeviceSynchronize();
    int taken = 0;
    for (int i = 0; i < 64; i++) taken += memory[i];
    if (taken != 64 || memory[64] != 64) printf("%d taken of %d\n", taken, memory[64]);
    cudaFree(memory);
  }
}
