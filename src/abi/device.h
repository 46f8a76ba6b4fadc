#pragma once

#include <algorithm>
#include <cstdint>

#include "abi/dim3.h"

namespace lockstep::abi {

/// How tensor cores round their sums.
enum class TensorSums : uint32_t {
  Ampere,  ///< And Turing.
  Ada,
  Hopper,
  Plain,  ///< As no GPU does, but as the CPU does fastest.
};

/// What a kernel can tell of the GPU that is presented. The defaults are an H100's.
struct Device {
  uint32_t multiprocessors = 132;
  uint32_t warps_per_multiprocessor = 64;
  uint32_t blocks_per_multiprocessor = 32;
  uint32_t clock_kilohertz = 1'980'000;
  TensorSums tensor_sums = TensorSums::Hopper;

  /// The most blocks of that size that it holds at once, and so that a kernel may count on to run together.
  uint32_t resident_blocks(const Dim3& block) const {
    const uint32_t warps = (block.volume() + kWarpSize - 1) / kWarpSize;
    return multiprocessors * std::min(blocks_per_multiprocessor, warps_per_multiprocessor / warps);
  }
};

}  // namespace lockstep::abi
