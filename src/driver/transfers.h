// Checks copies and fills against the allocations that they touch, and gives them CUDA's timing.
#pragma once

#include <cuda.h>

#include "driver/address_space.h"
#include "driver/stream.h"
#include "driver/work.h"

namespace lockstep::driver {

/// A CUDA array, kept as packed rows.
struct Array {
  CUDA_ARRAY3D_DESCRIPTOR descriptor;
  Extent extent;
  Block block;
};

struct CheckedCopy {
  Copy copy;
  /// Ordinary host memory, which the program may touch again as soon as the call returns.
  bool to_pageable = false, from_pageable = false;
};

CheckedCopy check_copy(const CUDA_MEMCPY3D& description);
Fill check_fill(const CUDA_MEMSET_NODE_PARAMS& description);

/// Returns once the copy has no more use for pageable memory.
void submit_copy(Stream& stream, CheckedCopy checked);

}  // namespace lockstep::driver
