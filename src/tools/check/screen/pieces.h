// Cuts a warp's access into runs of evenly spaced lanes, and those into one piece for each line.
//
// A screen counts memory in units, which are as wide as the narrowest access to their object. A line is 32 units, so a
// set of them is one word.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "abi/events.h"
#include "abi/memory.h"

namespace lockstep::check {

inline constexpr unsigned kLineShift = 5, kLineUnits = 1 << kLineShift;
/// The base 2 logarithm of the widest unit's bytes.
inline constexpr unsigned kWidestUnitShift = 4;

/// A bit for each unit of a line.
using Units = uint32_t;

constexpr Units units_from(unsigned first, unsigned count) { return ((uint64_t{1} << count) - 1) << first; }

struct Run {
  uint64_t address;
  uint32_t bytes, stride, lane, count;

  bool is_aligned() const { return ((address | stride) & (bytes - 1)) == 0; }
  uint64_t span() const { return uint64_t{stride} * (count - 1) + bytes; }
  bool is_within(abi::Range range) const { return range.contains(address) && span() <= range.end() - address; }
  /// That of one of its lanes.
  Run part(uint32_t index) const { return {address + uint64_t{index} * stride, bytes, bytes, lane + index, 1}; }
  unsigned unit_shift() const { return std::min<unsigned>(std::countr_zero(bytes), kWidestUnitShift); }
};

struct Piece {
  /// The address divided by a line's bytes.
  uint64_t line;
  Units units;
  /// `count` lanes from `lane` on have `width` units each, from `first` on and `step` apart.
  uint32_t first, width, step, lane, count;
};

// Both stop, and return false, when `visit` does.

template <class Visit>
[[gnu::always_inline]] inline bool for_each_run(const abi::Event& event, uint32_t lanes, uint32_t bends, uint32_t bytes,
                                                const Visit& visit) {
  // Shared arrays lie further apart than this, so no good run leads from one into another.
  constexpr uint64_t kMaxStride = abi::kSharedSpacing / 4;
  for (uint64_t left = lanes; left != 0;) {
    const unsigned lane = std::countr_zero(left);
    Run run = {event.address[lane], bytes, bytes, lane, 1};
    if ((left >> lane & 2) != 0 && event.address[lane + 1] - run.address <= kMaxStride) {
      run.stride = event.address[lane + 1] - run.address;
      run.count = 2 + std::countr_one((left & ~uint64_t{bends}) >> (lane + 2));
    }
    if (!visit(run)) return false;
    left &= UINT64_MAX << (lane + run.count);
  }
  return true;
}

/// The run is aligned, and its accesses are no narrower than a unit.
template <class Visit>
[[gnu::always_inline]] inline bool for_each_piece(const Run& run, unsigned shift, const Visit& visit) {
  const uint32_t width = run.bytes >> shift, step = run.stride >> shift;
  uint64_t unit = run.address >> shift;
  for (uint32_t lane = run.lane, left = run.count; left != 0;) {
    const uint32_t first = unit % kLineUnits;
    Piece piece = {unit / kLineUnits, units_from(first, width), first, width, step, lane, left};
    if (step == width) {
      piece.count = std::min(left, (kLineUnits - first) >> std::countr_zero(width));
      piece.units = units_from(first, piece.count * width);
    } else if (step != 0) {
      piece.count = 1;
      for (; piece.count < left && first + piece.count * step < kLineUnits; ++piece.count)
        piece.units |= piece.units << step;
    }
    if (!visit(piece)) return false;
    unit += uint64_t{piece.count} * step;
    lane += piece.count;
    left -= piece.count;
  }
  return true;
}

/// The longest stretch of units around one, within `limits`, that are all among `units_of(their line)`. It is empty if
/// that one is not.
template <class UnitsOf>
abi::Range stretch_around(uint64_t unit, abi::Range limits, const UnitsOf& units_of) {
  uint64_t end = unit, start = unit;
  while (end < limits.end()) {
    const unsigned within = end % kLineUnits, count = std::countr_one(units_of(end / kLineUnits) >> within);
    end += count;
    if (within + count < kLineUnits) break;
  }
  while (end != unit && start > limits.start) {
    const unsigned beyond = kLineUnits - 1 - (start - 1) % kLineUnits;
    const unsigned count = std::countl_one(units_of((start - 1) / kLineUnits) << beyond);
    start -= count;
    if (beyond + count < kLineUnits) break;
  }
  start = std::max(start, limits.start);
  return {start, std::min(end, limits.end()) - start};
}

/// The addresses at which an access of that size lies within the bytes.
inline abi::Range window_over(abi::Range bytes, uint32_t size) {
  return {bytes.start, bytes.size < size ? 0 : bytes.size - size + 1};
}

}  // namespace lockstep::check
