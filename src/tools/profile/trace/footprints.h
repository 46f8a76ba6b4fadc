// What a whole grid touches of each buffer, from what a few of its blocks did.
#pragma once

#include <map>

#include "gpu/time/work.h"
#include "tools/profile/trace/block_counts.h"
#include "tools/profile/trace/sample.h"

namespace lockstep::profile {

/// By block.
using SampleCounts = std::map<uint64_t, BlockCounts>;

struct BufferFootprint {
  /// Its bytes and footprints.
  gpu::BufferWork work;
  /// What the grid would read and write, were it not for the buffer's bounds.
  double unbounded_read = 0, unbounded_written = 0;
  /// What one block touches.
  double block_bytes = 0;
  /// Also unbounded.
  double written_words = 0;
};

/// Of the buffer that starts there.
BufferFootprint footprint_of(uint64_t buffer, const abi::Dim3& grid, const Sample& sample, const SampleCounts& counts);

/// The seconds that L2 needs for each step's atomics on the place where the launch has most.
std::map<uint32_t, double> contention_of(const MachineCode& code, const gpu::Speeds& speeds, const abi::Dim3& grid,
                                         const Sample& sample, const SampleCounts& counts);

}  // namespace lockstep::profile
