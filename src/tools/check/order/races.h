// Holds each access against the earlier ones that it does not follow.
#pragma once

#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

/// An access by one thread of a block, or by the host.
struct Access {
  Object& object;
  uint64_t offset;
  uint64_t bytes;
  /// For all but the bytes of each word.
  Record record;
  /// It stores what is there already.
  bool changes_nothing = false;
};

/// For a record that conflicts with the access, and is not plainly before it. Reports a race if they are one, and
/// returns whether it is before after all.
bool judge_conflict(State& state, BlockClocks& order, const Access& access, Record earlier);

void check_against_transfers(State& state, BlockClocks& order, const Access& access);

void check_against_marks(State& state, BlockClocks& order, const Access& access);

/// For any but shared memory.
[[gnu::always_inline]] inline void check_global_races(State& state, BlockClocks& order, const Access& access) {
  Object& object = access.object;
  const Epoch horizon = order.actor().horizon;
  if (!object.transfers.empty() && object.transfers.back().epoch >= horizon)
    check_against_transfers(state, order, access);
  if (object.marks.epoch >= horizon) check_against_marks(state, order, access);
  object.last_access = access.record.epoch;
  for_each_word(access.offset, access.bytes, [&](uint64_t word, unsigned bytes, uint64_t) {
    Record record = access.record;
    record.bytes = bytes;
    add_to_history(
        object.histories[word], record, horizon,
        [&](Record earlier) { return order.surely_follows(earlier, record.thread); },
        [&](Record earlier) { return judge_conflict(state, order, access, earlier); });
  });
}

/// For a copy, a fill or a free.
void check_transfer_races(State& state, const Actor& actor, Object& object, const Rectangle& area, bool writes);

}  // namespace lockstep::check
