// A cluster's blocks run on one core, and their shared memories lie in one window, evenly spaced by rank. As on an
// H100, a shared address in a register is an offset in that window, even for the block's own memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "abi/dim3.h"
#include "abi/guards.h"

namespace lockstep::abi {

inline constexpr uint32_t kMaxClusterBlocks = 16;

/// Where a shared address has its block's rank. Arrays that are spaced for checking need more bits below that.
constexpr unsigned rank_shift(uint32_t dynamic_shared_offset) {
  return dynamic_shared_offset < kSharedSpacing ? kSharedOffsetBits : 28;
}

/// A generic address this near to the window's start is an offset from it.
constexpr bool is_near_window(uint64_t distance) { return distance + kSharedMargin <= UINT32_MAX + kSharedMargin; }

/// The module flag of a kernel whose generic addresses may name other blocks, if only by mistake. Its value is the
/// mask of the ranks that exist.
inline constexpr const char* kRanksFlag = "lockstep.ranks";

struct Cluster {
  Dim3 size;
  unsigned rank_shift = kSharedOffsetBits;
  std::byte* window = nullptr;

  uint32_t blocks() const { return size.volume(); }
  std::byte* shared_of(uint32_t rank) const { return window + (uint64_t{rank} << rank_shift); }
  /// That of no block, for an address outside them all.
  uint64_t rank_at(uint64_t address) const { return (address - reinterpret_cast<uintptr_t>(window)) >> rank_shift; }
};

}  // namespace lockstep::abi
