// Clusters: another block's shared memory and their barrier, in cycles, and the groups of multiprocessors that hold
// them.
#include <cooperative_groups.h>

#include <numeric>

#include "measure.h"

namespace cg = cooperative_groups;

constexpr int kSteps = 16;

enum Access { kLoad, kStore, kAtomic };

/// Each block goes to the next one's memory. The steps wait for each other only if `kChained`.
template <Access kAccess, bool kChained>
__global__ void accesses(int trips) {
  __shared__ unsigned words[2048];
  const cg::cluster_group cluster = cg::this_cluster();
  for (int word = threadIdx.x; word < 2048; word += blockDim.x) words[word] = 0;
  unsigned* const far = cluster.map_shared_rank(words, (cluster.block_rank() + 1) % cluster.num_blocks()) + threadIdx.x;
  cluster.sync();
  const Stopwatch watch;
  unsigned all = 0;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    const unsigned first = all;
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      unsigned* const at = far + (kChained ? all : first + 32 * step);
      if (kAccess == kLoad) all += *at;
      if (kAccess == kStore) asm volatile("st.u32 [%0], 0;" ::"l"(at));
      if (kAccess == kAtomic) all += atomicAnd(at, trip);
    }
  }
  watch.stop(all);
  cluster.sync();
}

/// Each lane goes to a line of its own.
__global__ void scattered_atomics(int trips) {
  __shared__ unsigned words[2048];
  const cg::cluster_group cluster = cg::this_cluster();
  unsigned* const far = cluster.map_shared_rank(words, (cluster.block_rank() + 1) % cluster.num_blocks());
  cluster.sync();
  const Stopwatch watch;
#pragma unroll 4
  for (int trip = 0; trip < trips; ++trip) atomicAdd(far + (threadIdx.x * 33 + trip) % 2048, trip);
  watch.stop(0);
  cluster.sync();
}

template <bool kOrders>
__global__ void barriers(int trips) {
  const Stopwatch watch;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    kOrders ? __cluster_barrier_arrive() : __cluster_barrier_arrive_relaxed();
    __cluster_barrier_wait();
  }
  watch.stop(0);
}

__global__ void place(unsigned* multiprocessor) { asm("mov.u32 %0, %%smid;" : "=r"(multiprocessor[blockIdx.x])); }

template <class Argument>
void launch(void (*kernel)(Argument), unsigned grid, unsigned cluster, unsigned threads, Argument argument) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster, 1, 1};
  const cudaLaunchConfig_t config{dim3(grid), dim3(threads), 0, nullptr, &attribute, 1};
  cudaLaunchKernelEx(&config, kernel, argument);
}

double cycles(void (*kernel)(int), unsigned cluster, unsigned threads) {
  return cycles_per_trip([&](int trips) { launch(kernel, cluster, cluster, threads, trips); });
}

/// Multiprocessors are in one group if any cluster has been on both.
void report_groups() {
  constexpr unsigned kBlocks = 3 << 14;
  std::vector<unsigned> leader(multiprocessors()), found(kBlocks), sizes(leader.size());
  std::iota(leader.begin(), leader.end(), 0);
  unsigned* const device = zeros<unsigned>(kBlocks);
  for (const unsigned cluster : {2, 3, 8}) {
    launch(place, kBlocks, cluster, 1024, device);
    cudaMemcpy(found.data(), device, kBlocks * sizeof(unsigned), cudaMemcpyDeviceToHost);
    for (unsigned block = 0; block < kBlocks; ++block) {
      const unsigned from = leader[found[block]], to = leader[found[block - block % cluster]];
      std::replace(leader.begin(), leader.end(), from, to);
    }
  }
  for (const unsigned each : leader) ++sizes[each];
  std::sort(sizes.rbegin(), sizes.rend());
  for (size_t group = 0; sizes[group] != 0; ++group) report(numbered("cluster_group", group), sizes[group]);
}

int main() {
  report("remote_shared.latency", cycles(accesses<kLoad, true>, 2, 32) / kSteps);
  report("remote_shared.interval", cycles(accesses<kLoad, false>, 4, 1024) / kSteps / 32);
  report("remote_shared_store.interval", cycles(accesses<kStore, false>, 4, 1024) / kSteps / 32);
  report("remote_shared_atomic.latency", cycles(accesses<kAtomic, true>, 2, 32) / kSteps);
  report("remote_shared_atomic.interval", cycles(accesses<kAtomic, false>, 4, 1024) / kSteps / 32);
  report("remote_shared_scattered_atomic.interval", cycles(scattered_atomics, 4, 1024) / 32);
  for (const unsigned blocks : {1, 2, 8}) {
    report(numbered("cluster_barrier.latency", blocks), cycles(barriers<true>, blocks, 32));
    report(numbered("relaxed_cluster_barrier.latency", blocks), cycles(barriers<false>, blocks, 32));
  }
  report("cluster_barrier_32_warps.latency", cycles(barriers<true>, 2, 1024));
  report_groups();
}
