// The accesses that a GPU refuses and a CPU would not notice. The figures were measured on an H100.
#pragma once

#include <algorithm>
#include <cstdint>

#include "abi/memory.h"
#include "abi/rounding.h"

namespace lockstep::abi {

/// What is wrong with an access if its guard fails. It travels as one integer.
struct Violation {
  enum class Kind : uint32_t {
    Misaligned,  ///< Comes with how far the address is past a multiple of `bytes`.
    Outside,     ///< Of the block's shared or the thread's local memory. Comes with the offset there.
    InCluster,   ///< A generic access to shared memory that is not there. Comes with its address in the cluster.
  };

  Kind kind : 8;
  Space space : 8;
  uint32_t bytes : 8;
  uint32_t writes : 7;
  /// It is an `atom` or a `red`. Like a load, and unlike other writes, that faults in a block that has exited.
  uint32_t is_atomic : 1 = 0;
};

/// No access needs more.
inline constexpr unsigned kMostAlignmentBits = 4;

/// What an access's address must be a multiple of.
constexpr uint32_t alignment_for(Space space, uint32_t bytes) {
  return std::min(bytes, space == Space::Constant ? 8U : 1U << kMostAlignmentBits);
}

/// Where ptxas sees that a constant's own offset is not such a multiple, it loads words of this size.
inline constexpr uint32_t kConstantWord = 4;

inline constexpr uint32_t kSharedGranule = 128;
/// The bits of a shared offset above these name another block of the cluster.
inline constexpr unsigned kSharedOffsetBits = 24;
/// A generic address this near to the shared base, on either side, is an offset from it.
inline constexpr uint64_t kSharedMargin = uint64_t{1} << 20;

constexpr bool is_near_shared(uint64_t distance) { return distance + kSharedMargin < 2 * kSharedMargin; }

/// A block may use the shared offsets below this.
constexpr uint32_t shared_limit(uint32_t dynamic_offset, uint32_t dynamic_bytes) {
  return round_up(dynamic_offset + dynamic_bytes, kSharedGranule);
}

/// A thread's local variables lie at the top of its stack, which is at least this large, and this much lies above that.
inline constexpr uint32_t kLeastStack = 1024, kAboveStack = 576;

constexpr uint32_t slack_below_locals(uint32_t local_bytes) { return kLeastStack - std::min(local_bytes, kLeastStack); }

}  // namespace lockstep::abi
