#pragma once

#include <cstdint>

#include "abi/dim3.h"
#include "abi/memory.h"

namespace lockstep::abi {

/// Each warp has some memory of Lockstep's own. It lies at negative shared offsets, so that it shares one mapping with
/// the block's shared memory, however large that is.
struct WarpScratch {
  static constexpr uint32_t kBytes = 3 * 1024;
  /// How far below the shared base the first warp's starts.
  static constexpr uint32_t kDepth = kBytes * kWarpSize + kReadablePadding;
};

}  // namespace lockstep::abi
