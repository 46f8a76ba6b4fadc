#pragma once

#include "abi/block.h"
#include "abi/cluster.h"

namespace lockstep::profile {

/// The generic addresses of the shared memory that a block can reach.
inline abi::Range shared_window_of(const abi::BlockContext& block) {
  const std::byte* const last = block.cluster ? block.cluster->shared_of(block.cluster->blocks() - 1) : block.shared;
  return {reinterpret_cast<uintptr_t>(block.cluster_window),
          static_cast<uint64_t>(last - block.cluster_window) + abi::kSharedWindow};
}

}  // namespace lockstep::profile
