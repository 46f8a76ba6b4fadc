// expect: race
// flags: -arch=sm_90
// Mistakes between the blocks of a cluster. Each is cured as its advice says.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define KERNEL(name) __global__ void __cluster_dims__(2, 1, 1) name(int* out)
__shared__ int cells[64];
__device__ int counter, flag, message;
__device__ int rank() { return blockIdx.x * 64 + threadIdx.x; }
__device__ int* other() { return cg::this_cluster().map_shared_rank(cells, cg::this_cluster().block_rank() ^ 1); }
__device__ void meet() { cg::this_cluster().sync(); }

KERNEL(block_barrier) {
  meet();
  cells[threadIdx.x] = rank();
  CURED ? meet() : __syncthreads();
  out[rank()] = other()[threadIdx.x];  // BUG: put a cluster.sync() between
  meet();
}
KERNEL(refilled) {
  for (int trip = 0; trip < 3; ++trip) {
    cells[threadIdx.x] = rank() + trip;  // BUG: at the end of the loop's body
    __cluster_barrier_arrive(), __cluster_barrier_wait();
    out[rank()] = other()[threadIdx.x];
    if (CURED) meet();
  }
  meet();
}
KERNEL(relaxed) {
  cells[threadIdx.x] = rank();  // BUG: a relaxed arrival
  if (CURED) __threadfence_cluster();
  __cluster_barrier_arrive_relaxed(), __cluster_barrier_wait();
  out[rank()] = other()[threadIdx.x];
  __cluster_barrier_arrive_relaxed(), __cluster_barrier_wait();
}
KERNEL(written_after_arriving) {
  if (CURED) cells[threadIdx.x] = rank();
  __cluster_barrier_arrive();
  if (!CURED) cells[threadIdx.x] = rank();  // BUG
  __cluster_barrier_wait();
  out[rank()] = other()[threadIdx.x];
  meet();
}
KERNEL(too_early) {
  if (CURED) meet();
  other()[threadIdx.x] = rank();  // BUG: before the first use
  meet();
  out[rank()] = cells[threadIdx.x];
}
KERNEL(too_late) {
  cells[threadIdx.x] = rank();
  meet();
  out[rank()] = other()[threadIdx.x];  // ALSO use-after-free: after the last use
  if (CURED) meet();
}
// Its owner happens to run last here.
KERNEL(too_late_by_luck) {
  meet();
  if (blockIdx.x % 2 == 0) other()[threadIdx.x] = 1;  // ALSO use-after-free: after the last use
  if (CURED) meet();
}
KERNEL(block_scope) {
  cells[threadIdx.x] = 0;
  meet();
  int* first = cg::this_cluster().map_shared_rank(cells, 0);
  CURED ? atomicAdd(first, 1) : atomicAdd_block(first, 1);  // BUG: not atomic for other blocks
  meet();
}
KERNEL(cluster_scope) {
  int* target = CURED ? out + blockIdx.x / 2 : &counter;
  asm volatile("red.relaxed.cluster.add.u32 [%0], 1;" ::"l"(target) : "memory");  // BUG: not atomic for other clusters
}
KERNEL(cluster_fence) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    message = 7;  // BUG: __threadfence()
    CURED ? __threadfence() : __threadfence_cluster();
    atomicExch(&flag, 1);
  } else if (blockIdx.x == 2) {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = message;
  }
}
KERNEL(block_index_for_rank) {
  cells[threadIdx.x] = rank();
  meet();
  out[rank()] = *cg::this_cluster().map_shared_rank(cells, CURED ? 1 : blockIdx.x);  // ALSO invalid-pointer: has 2 blocks
  meet();
}
KERNEL(past_the_end) {
  cells[threadIdx.x] = rank();
  meet();
  out[rank()] = other()[threadIdx.x + !CURED];  // ALSO out-of-bounds
  meet();
}
KERNEL(unpaired) {
  if (CURED) __cluster_barrier_arrive();
  __cluster_barrier_wait();  // ALSO barrier: must arrive first
  __cluster_barrier_arrive();  // ALSO barrier: followed by a wait
  if (CURED) __cluster_barrier_wait();
  meet();
}
__global__ void no_cluster(int* out) {
  cells[threadIdx.x] = rank();
  __syncthreads();
  out[rank()] = *cg::this_cluster().map_shared_rank(cells, !CURED);  // ALSO invalid-pointer: has no clusters
}

int main() {
  int* out;
  cudaMalloc(&out, 256 * sizeof(int));
  cudaMemset(out, 0, 256 * sizeof(int));
  for (auto kernel : {block_barrier, refilled, relaxed, written_after_arriving, too_early, too_late, too_late_by_luck,
                      block_scope, cluster_scope, cluster_fence, block_index_for_rank, past_the_end, unpaired, no_cluster})
    kernel<<<4, 64>>>(out);
  return cudaFree(out);
}
