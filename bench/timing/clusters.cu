// Blocks of a cluster: what their barrier and one another's shared memory cost beside a block's own.
#include <cooperative_groups.h>

#include "timer.h"

namespace cg = cooperative_groups;

constexpr int kBlocks = 1056, kThreads = 256, kBins = 2048;

/// Rows go from thread to thread, within the block or round the cluster.
template <bool kMeetsCluster, bool kIsRemote>
__global__ void __cluster_dims__(4, 1, 1) exchange(float* data, int rounds) {
  __shared__ float rows[2][kThreads];
  const cg::cluster_group cluster = cg::this_cluster();
  const float* const from = kIsRemote ? cluster.map_shared_rank(rows[0], (cluster.block_rank() + 1) % 4) : rows[0];
  float value = data[blockIdx.x * kThreads + threadIdx.x];
  for (int round = 0; round < rounds; ++round) {
    rows[round % 2][threadIdx.x] = value;
    kMeetsCluster ? cluster.sync() : __syncthreads();
    value = 0.5f * value + from[round % 2 * kThreads + (threadIdx.x ^ 32)];
  }
  cluster.sync();
  data[blockIdx.x * kThreads + threadIdx.x] = value;
}

/// Each thread sums many words of one block's table.
template <bool kIsRemote>
__global__ void __cluster_dims__(2, 1, 1) gather(float* data, int rounds) {
  __shared__ float table[kBins];
  const cg::cluster_group cluster = cg::this_cluster();
  for (int i = threadIdx.x; i < kBins; i += kThreads) table[i] = data[i];
  cluster.sync();
  const float* const from = kIsRemote ? cluster.map_shared_rank(table, cluster.block_rank() ^ 1) : table;
  float sum = 0;
  for (int round = 0; round < rounds; ++round) sum += from[(threadIdx.x + 32 * round) % kBins];
  cluster.sync();
  data[kBins + blockIdx.x * kThreads + threadIdx.x] = sum;
}

/// The bins are spread over the cluster.
template <int kCluster>
__global__ void __cluster_dims__(kCluster, 1, 1) histogram(const unsigned* in, int n, unsigned* bins) {
  __shared__ unsigned own[kBins];
  const cg::cluster_group cluster = cg::this_cluster();
  for (int i = threadIdx.x; i < kBins; i += kThreads) own[i] = 0;
  cluster.sync();
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += kBlocks * kThreads)
    atomicAdd(cluster.map_shared_rank(own, in[i] / kBins % kCluster) + in[i] % kBins, 1);
  cluster.sync();
  for (int i = threadIdx.x; i < kBins; i += kThreads) bins[blockIdx.x * kBins + i] = own[i];
}

int main() {
  constexpr int kCount = 1 << 22;
  float* const data = random_floats(kBins + kBlocks * kThreads);
  unsigned *const in = device_array<unsigned>(kCount, mix), *const bins = device_array<unsigned>(kBlocks * kBins, mix);
  time_it("block_barrier", [&] { exchange<false, false><<<kBlocks, kThreads>>>(data, 64); });
  time_it("cluster_barrier", [&] { exchange<true, false><<<kBlocks, kThreads>>>(data, 64); });
  time_it("ring", [&] { exchange<true, true><<<kBlocks, kThreads>>>(data, 64); });
  time_it("own_table", [&] { gather<false><<<kBlocks, kThreads>>>(data, 128); });
  time_it("remote_table", [&] { gather<true><<<kBlocks, kThreads>>>(data, 128); });
  time_it("histogram_1", [&] { histogram<1><<<kBlocks, kThreads>>>(in, kCount, bins); });
  time_it("histogram_2", [&] { histogram<2><<<kBlocks, kThreads>>>(in, kCount, bins); });
  time_it("histogram_8", [&] { histogram<8><<<kBlocks, kThreads>>>(in, kCount, bins); });
}
