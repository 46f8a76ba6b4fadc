#include "gpu/clusters.h"

#include <algorithm>

#include "abi/cluster.h"
#include "gpu/time/measurements.h"

namespace lockstep::gpu {

uint32_t resident_clusters(const Model& model, uint64_t cluster_blocks, uint32_t blocks_per_multiprocessor,
                           bool balances_load) {
  if (cluster_blocks > abi::kMaxClusterBlocks) return 0;
  constexpr uint32_t kMostBlocks = 8;
  const uint32_t blocks = std::min(blocks_per_multiprocessor, kMostBlocks);
  uint32_t clusters = 0;
  // A cluster lies within one group of multiprocessors.
  for (const auto& [number, size] : Measurements(model).curve("cluster_group").points) {
    if (size >= cluster_blocks || balances_load) clusters += static_cast<uint32_t>(size) * blocks / cluster_blocks;
  }
  return clusters;
}

}  // namespace lockstep::gpu
