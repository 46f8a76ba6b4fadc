// Eight blocks wait for one another, and what a thread polls comes to its loop's exit by a roundabout way.
#include <cstdio>

constexpr int kBlocks = 8;

#define KERNEL(name) __global__ void name(volatile int* flags, int* spare, int* done)
__device__ void arrive(volatile int* flags) {
  if (threadIdx.x == 0) flags[blockIdx.x] = 1;
}
__device__ void leave(int* done) {
  if (threadIdx.x == 0) atomicAdd(done, 1);
}

KERNEL(shared_atomic) {
  __shared__ int seen;
  arrive(flags);
  for (int count = 0; count != gridDim.x;) {
    if (threadIdx.x == 0) seen = 0;
    __syncthreads();
    if (threadIdx.x < gridDim.x) atomicAdd(&seen, flags[threadIdx.x]);
    __syncthreads();
    count = seen;
    __syncthreads();
  }
  leave(done);
}

KERNEL(guarded_store) {
  __shared__ int missing[2];
  arrive(flags);
  for (int side = 0;; side ^= 1) {
    if (threadIdx.x == 0) missing[side] = 0;
    __syncthreads();
    if (threadIdx.x >= 32 && threadIdx.x < 32 + gridDim.x && !flags[threadIdx.x - 32]) missing[side] = 1;
    __syncthreads();
    if (!missing[side]) break;
  }
  leave(done);
}

KERNEL(global_scratch) {
  int* seen = spare + blockIdx.x * kBlocks;
  arrive(flags);
  for (int count = 0; count != gridDim.x;) {
    if (threadIdx.x < gridDim.x) seen[threadIdx.x] = flags[threadIdx.x];
    __syncthreads();
    count = 0;
    for (int block = 0; block < gridDim.x; ++block) count += seen[block];
    __syncthreads();
  }
  leave(done);
}

KERNEL(one_thread) {
  __shared__ int seen[kBlocks];
  arrive(flags);
  if (threadIdx.x != 0) return;
  for (int count = 0; count != gridDim.x;) {
    for (int block = 0; block < gridDim.x; ++block) seen[block] = flags[block];
    count = 0;
    for (int block = gridDim.x; block-- > 0;) count += seen[block];
  }
  leave(done);
}

__device__ __noinline__ void copy_flags(int* to, volatile int* flags) {
  for (int block = 0; block < gridDim.x; ++block) to[block] = flags[block];
}

KERNEL(local_array) {
  int seen[kBlocks];
  arrive(flags);
  for (int count = 0; count != gridDim.x;) {
    copy_flags(seen, flags);
    count = 0;
    for (int block = 0; block < gridDim.x; ++block) count += seen[block];
  }
  leave(done);
}

KERNEL(warp_barrier) {
  __shared__ int seen[32];
  arrive(flags);
  if (threadIdx.x >= 32) return;
  for (int count = 0; count != gridDim.x;) {
    if (threadIdx.x < gridDim.x) seen[threadIdx.x] = flags[threadIdx.x];
    __syncwarp();
    count = 0;
    for (int block = 0; block < gridDim.x; ++block) count += seen[block];
    __syncwarp();
  }
  leave(done);
}

KERNEL(votes) {
  arrive(flags);
  while (!__syncthreads_and(flags[threadIdx.x % gridDim.x])) {
  }
  leave(done);
}

// The bound of a counter comes from the poll.
KERNEL(moving_bound) {
  __shared__ int limit;
  arrive(flags);
  if (threadIdx.x == 0) limit = 1;
  __syncthreads();
  for (int trip = 0; trip < limit; ++trip) {
    __syncthreads();
    if (threadIdx.x < gridDim.x && !flags[threadIdx.x]) limit = trip + 2;
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(done, flags[gridDim.x - 1 - blockIdx.x]);
}

// Only the warp barrier keeps the compiler from reading the flag once.
KERNEL(plain_flag) {
  __shared__ int go;
  if (threadIdx.x == 0) go = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    go = 1;
    return;
  }
  while (!go) __syncwarp();
  leave(done);
}

void run(const char* name, void (*kernel)(volatile int*, int*, int*)) {
  int *cells, done;
  cudaMalloc(&cells, 512);
  cudaMemset(cells, 0, 512);
  kernel<<<kBlocks, 64>>>(cells, cells + 16, cells + 100);
  cudaMemcpy(&done, cells + 100, sizeof done, cudaMemcpyDeviceToHost);
  printf("%s: %d\n", name, done);
  fflush(stdout);
  cudaFree(cells);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(shared_atomic);
  RUN(guarded_store);
  RUN(global_scratch);
  RUN(one_thread);
  RUN(local_array);
  RUN(warp_barrier);
  RUN(votes);
  RUN(moving_bound);
  RUN(plain_flag);
}
