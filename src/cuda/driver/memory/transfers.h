// Checks copies and fills against the allocations that they touch, and gives them CUDA's timing.
#pragma once

#include <cuda.h>

#include "cuda/driver/memory/address_space.h"
#include "cuda/driver/streams/stream.h"
#include "cuda/driver/streams/work.h"

namespace lockstep::driver {

/// A CUDA array, kept as packed rows.
struct Array {
  CUDA_ARRAY3D_DESCRIPTOR descriptor;
  Extent extent;
  Block block;
  /// It goes with its mipmapped array.
  bool is_level = false;
};

struct MipmappedArray {
  std::vector<CUarray> levels;
};

/// What kind of memory one side of a copy or a fill is, which decides who waits for it.
enum class Memory {
  Device,
  /// Device memory that the launch of a graph has yet to allocate.
  Unallocated,
  Pinned,
  Managed,
  /// Managed memory that the caller has called the host's.
  ManagedAsHost,
  /// Ordinary host memory, which the program may touch again as soon as the call returns.
  Pageable,
};

struct CheckedCopy {
  Copy copy;
  Memory to = Memory::Device, from = Memory::Device;
  /// The program has asked that each plain call on that memory wait.
  bool synchronizes = false;
};

struct CheckedFill {
  Fill fill;
  Memory to = Memory::Device;
  bool synchronizes = false;
};

/// For nothing, the extent's width is 0.
CheckedCopy check_copy(const CUDA_MEMCPY3D& description);
CheckedFill check_fill(const CUDA_MEMSET_NODE_PARAMS& description);

/// Each waits where a GPU's driver does. `is_plain` is for the calls without "Async" in their names.
void submit(Stream& stream, CheckedCopy checked, bool is_plain);
void submit(Stream& stream, const CheckedFill& checked, bool is_plain);

}  // namespace lockstep::driver
