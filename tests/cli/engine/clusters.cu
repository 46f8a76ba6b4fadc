// Each argument names a kernel. The status is its error.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstring>
namespace cg = cooperative_groups;

__shared__ int cells[64];
__shared__ unsigned long long barrier;

__global__ void rotate(int* out, int distance, bool stays) {
  const cg::cluster_group cluster = cg::this_cluster();
  cells[threadIdx.x] = blockIdx.x;
  cluster.sync();
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(cells, cluster.block_rank() ^ distance)[threadIdx.x];
  if (stays) cluster.sync();
}

__global__ void cross(int*, int, bool) {
  if (threadIdx.x < 32) cg::this_cluster().sync();
  asm volatile("bar.sync 1, 64;");
}

__global__ void starve(int*, int count, bool) {
  const unsigned address = __cvta_generic_to_shared(&barrier);
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address), "r"(count) : "memory");
  __syncthreads();
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address) : "memory");
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(address) : "memory");
}

// It takes far more turns than lie between two looks for a deadlock.
__global__ void relay(int*, int rounds, bool) {
  volatile int* const turn = cells;
  if (threadIdx.x == 0) *turn = 0;
  __syncthreads();
  for (int round = threadIdx.x / 32; round < rounds; round += 2) {
    while (*turn != round) {}
    __syncwarp();
    *turn = round + 1;
  }
}

int main(int, char** argv) {
  int* out;
  cudaMalloc(&out, 6 * 64 * sizeof(int));
  cudaMemset(out, 0, 6 * 64 * sizeof(int));
  const auto launch = [&](const char* name, void (*kernel)(int*, int, bool), unsigned size, int number, bool stays) {
    cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {size, 1, 1};
    const cudaLaunchConfig_t config{dim3(6), dim3(64), 0, nullptr, &attribute, size != 0};
    if (strcmp(name, argv[1]) != 0) return;
    const cudaError_t refusal = cudaLaunchKernelEx(&config, kernel, out, number, stays);
    puts(cudaGetErrorName(refusal ? refusal : cudaDeviceSynchronize()));
  };
  launch("good", rotate, 2, 1, true);
  launch("own", rotate, 2, 0, true);
  launch("indivisible", rotate, 4, 1, true);
  launch("no_cluster", rotate, 0, 1, true);
  launch("bad_rank", rotate, 2, 2, true);
  launch("exited", rotate, 2, 1, false);
  launch("crossed", cross, 2, 0, true);
  launch("starved", starve, 2, 65, true);
  launch("relay", relay, 0, 50000, true);
}
