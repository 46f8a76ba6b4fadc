#pragma once

#include <cstdint>

#include "gpu/model.h"

namespace lockstep::gpu {

/// How many clusters of that size the GPU holds at once, if a multiprocessor has room for so many of their blocks.
/// Unless it balances the load, each block of a cluster is on another multiprocessor.
uint32_t resident_clusters(const Model& model, uint64_t cluster_blocks, uint32_t blocks_per_multiprocessor,
                           bool balances_load = false);

/// Likewise how many blocks, where a size of 1 stands for no clusters.
inline uint32_t resident_in_all(const Model& model, uint32_t cluster_blocks, uint32_t blocks_per_multiprocessor) {
  return cluster_blocks == 1 ? blocks_per_multiprocessor * model.multiprocessors
                             : cluster_blocks * resident_clusters(model, cluster_blocks, blocks_per_multiprocessor);
}

}  // namespace lockstep::gpu
