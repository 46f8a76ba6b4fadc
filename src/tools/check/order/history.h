// The accesses that are remembered for each word of memory.
#pragma once

#include <array>
#include <cstdint>

#include "abi/events.h"
#include "tools/check/order/order.h"

namespace lockstep::check {

using abi::Strength;

inline constexpr unsigned kWordBytes = 4;
inline constexpr unsigned kAllBytes = (1 << kWordBytes) - 1;

/// A line of a kernel, or a stack of the host, numbered within its task. The last number stands for any further one.
using PlaceId = uint32_t;
inline constexpr unsigned kPlaceBits = 14;
inline constexpr PlaceId kUnknownPlace = (1 << kPlaceBits) - 1;

/// One access to some bytes of a word. With no bytes it is none.
struct Record {
  uint64_t bytes : kWordBytes = 0;
  uint64_t writes : 1 = 0;
  uint64_t strength : 2 = 0;
  uint64_t thread : 10 = 0;
  uint64_t place : kPlaceBits = 0;
  uint64_t epoch : kEpochBits = 0;

  bool is(Strength wanted) const { return strength == static_cast<uint64_t>(wanted); }
  bool conflicts_with(Record other) const { return (bytes & other.bytes) != 0 && (writes || other.writes); }

  /// Whatever races with `other` would race with this too, if `other` happens before it.
  bool can_stand_for(Record other) const {
    return (other.bytes & ~bytes) == 0 && writes >= other.writes && strength <= other.strength;
  }
};
static_assert(sizeof(Record) == sizeof(uint64_t));

/// Enough for a write and two reads that do not follow each other, one of which differs from any later writer. More
/// than that are forgotten, which can hide a race but never makes one up.
using History = std::array<Record, 3>;

/// Adds the access, and calls `on_conflict` for each record that it conflicts with and is not known to follow, to learn
/// whether it does. `follows` is a quick test that may say no in doubt. All before `horizon` is from work that has
/// ended.
template <class Follows, class OnConflict>
[[gnu::always_inline]] inline void add_to_history(History& history, Record access, Epoch horizon,
                                                  const Follows& follows, const OnConflict& on_conflict) {
  enum Expendability { kWrite, kLoneReader, kOldWrite, kReader, kOldReader, kFree };
  Record* victim = nullptr;
  int victim_rank = -1;
  Record* last_reader = nullptr;
  for (Record& record : history) {
    int rank = kFree;
    if (record.bytes != 0) {
      const bool is_old = record.epoch < horizon;
      bool ordered = is_old || follows(record);
      if (!ordered && access.conflicts_with(record)) ordered = on_conflict(record);
      const bool is_plain_write = record.writes && record.is(Strength::Weak);
      if (ordered && access.can_stand_for(record)) {
        record = {};
      } else if (is_old) {
        rank = is_plain_write ? kOldWrite : kOldReader;
      } else if (is_plain_write) {
        rank = kWrite;
      } else if (!last_reader) {
        rank = kLoneReader;
        last_reader = &record;
      } else {
        // The earlier of two is the more likely to be from another block.
        if (record.epoch >= last_reader->epoch) last_reader = &record;
        if (victim_rank <= kReader) victim = last_reader, victim_rank = kReader;
        continue;
      }
    }
    if (rank > victim_rank) victim = &record, victim_rank = rank;
  }
  *victim = access;
}

}  // namespace lockstep::check
