// Threads that return count as arrived at a barrier, so those that pass it see all that they did.
#include <cassert>
#include <cstdio>

constexpr int kBlocks = 200;

#define KERNEL(name) __global__ void name(int* cells, int* out)

KERNEL(plain_read) {
  if (threadIdx.x >= 32) {
    atomicAdd(cells + blockIdx.x, 1);
    return;
  }
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = *(volatile int*)(cells + blockIdx.x);
}

KERNEL(overwritten) {
  if (threadIdx.x != 5) {
    atomicMax(cells + blockIdx.x, threadIdx.x);
    return;
  }
  __syncthreads();
  out[blockIdx.x] = atomicExch(cells + blockIdx.x, 3);
}

KERNEL(floats) {
  if (threadIdx.x % 3 != 0) {
    atomicAdd((float*)cells + blockIdx.x, 1.0f);
    return;
  }
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = atomicAdd((float*)cells + blockIdx.x, 0.0f);
}

KERNEL(half_leave_each_round) {
  int seen = 0;
  for (int alive = blockDim.x / 2; alive > 0; alive /= 2) {
    if (threadIdx.x >= alive) {
      atomicOr(cells + blockIdx.x, alive);
      return;
    }
    __syncthreads();
    if (threadIdx.x == 0) seen += atomicOr(cells + blockIdx.x, 0);
    __syncthreads();
  }
  out[blockIdx.x] = seen;
}

KERNEL(atomic_before_warp_barrier) {
  if (threadIdx.x >= 32) return;
  if (threadIdx.x >= 8) {
    atomicXor(cells + blockIdx.x, 1 << threadIdx.x % 31);
    return;
  }
  __syncwarp();
  if (threadIdx.x == 0) out[blockIdx.x] = atomicAdd(cells + blockIdx.x, 0) >> 8;
}

KERNEL(store_before_warp_barrier) {
  __shared__ int tile[128];
  if (threadIdx.x % 32 < 16) {
    tile[threadIdx.x] = 0;
    __syncwarp();
    atomicAdd(out + blockIdx.x, tile[threadIdx.x + 16]);
  } else {
    tile[threadIdx.x] = threadIdx.x + blockIdx.x;
  }
}

KERNEL(store_before_warp_barrier_mirrored) {
  __shared__ int tile[128];
  if (threadIdx.x % 32 >= 16) {
    tile[threadIdx.x] = 2 * threadIdx.x + blockIdx.x;
    return;
  }
  __syncwarp();
  atomicAdd(out + blockIdx.x, tile[threadIdx.x + 16]);
}

// Those that leave only look, and must look before the others go on.
KERNEL(looking_back) {
  __shared__ int state[2];
  if (threadIdx.x < 2) state[threadIdx.x] = 7;
  __syncthreads();
  if (threadIdx.x % 32 < 20) {
    __syncthreads();
    state[threadIdx.x % 2] = 8;
    __syncthreads();
    out[blockIdx.x] = state[1];
  } else {
    const int seen = state[threadIdx.x % 2];
    assert(seen == 7);
    if (blockIdx.x == 0 && threadIdx.x == 25) printf("a leaver saw %d\n", seen);
  }
}

void run(const char* name, void (*kernel)(int*, int*)) {
  int *cells, results[2 * kBlocks];
  cudaMalloc(&cells, sizeof results);
  cudaMemset(cells, 0, sizeof results);
  kernel<<<kBlocks, 128>>>(cells, cells + kBlocks);
  const cudaError_t status = cudaMemcpy(results, cells, sizeof results, cudaMemcpyDeviceToHost);
  long long left = 0, seen = 0;
  for (int block = 0; block < kBlocks; ++block) left += results[block], seen += results[kBlocks + block];
  printf("%s: %s, left %lld, seen %lld\n", name, cudaGetErrorName(status), left, seen);
  cudaFree(cells);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(plain_read);
  RUN(overwritten);
  RUN(floats);
  RUN(half_leave_each_round);
  RUN(atomic_before_warp_barrier);
  RUN(store_before_warp_barrier);
  RUN(store_before_warp_barrier_mirrored);
  RUN(looking_back);
}
