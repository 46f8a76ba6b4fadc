#include "gpu/clusters.h"

#include <algorithm>

#include "gpu/time/measurements.h"

namespace lockstep::gpu {

uint32_t resident_clusters(const Model& model, uint32_t cluster_blocks, uint32_t blocks_per_multiprocessor) {
  constexpr uint32_t kMostBlocks = 8;
  const uint32_t blocks = std::min(blocks_per_multiprocessor, kMostBlocks);
  uint32_t clusters = 0;
  // A cluster lies within one group of multiprocessors, with a block on each of as many.
  for (const auto& [number, size] : Measurements(model).curve("cluster_group").points) {
    if (size >= cluster_blocks) clusters += static_cast<uint32_t>(size) * blocks / cluster_blocks;
  }
  return clusters;
}

}  // namespace lockstep::gpu
