#pragma once

#include <cstdint>

#include "gpu/model.h"

namespace lockstep::gpu {

/// What one block needs of a multiprocessor.
struct BlockNeeds {
  uint32_t threads = 1;
  uint32_t registers_per_thread = 1;
  /// Static and dynamic together.
  uint64_t shared_bytes = 0;
  uint32_t barriers = 1;
  /// The percentage of the greatest size that it would like shared memory to have, at the cost of the L1 cache.
  uint32_t carveout = 100;
};

/// How many such blocks each resource of a multiprocessor has room for.
struct Occupancy {
  uint32_t by_block_slots;
  uint32_t by_warps;
  uint32_t by_registers;
  uint32_t by_shared;
  uint32_t by_barriers;

  uint32_t blocks() const;
};

/// Threads, registers and barriers must be positive.
Occupancy occupancy(const Model& model, const BlockNeeds& block);

}  // namespace lockstep::gpu
