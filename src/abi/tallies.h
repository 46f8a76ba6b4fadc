// How a profiled kernel counts an event that repeats an earlier one, without calling its observer.
//
// Each event in the code has a few tallies, of which the alignment of its address, or whether its branch parts lanes,
// picks one. Two events with the same tally and key have the same lanes, and addresses that differ by one distance: a
// multiple of kGlobalPeriod, or of kSharedPeriod in shared memory, or any for an atomic or in constant memory. A
// generic address has a key only if it is device memory's.
#pragma once

#include <array>
#include <cstdint>

#include "abi/dim3.h"

namespace lockstep::abi {

inline constexpr unsigned kGlobalPeriod = 32, kSharedPeriod = 4;

struct Tally {
  /// The observer copies Event::key here, if it wants such events counted from now on.
  uint64_t key;
  uint64_t repeats;
  /// The observer's own.
  void* meaning;
};

/// What the kernel keeps of an event whose lanes lie at distances that only a run can tell.
struct Distances {
  /// How often they have changed, which is part of the key.
  uint64_t changes;
  std::array<uint64_t, kWarpSize> from_first;
};

/// The start of BlockContext::tallies. The Tally and Distances of the events follow, and all starts as zero.
struct TallyHeader {
  /// Each warp's lanes that took part in a counted access to global memory.
  std::array<uint32_t, kWarpSize> global_lanes;
};

}  // namespace lockstep::abi
