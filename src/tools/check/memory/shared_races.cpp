#include "tools/check/memory/shared_races.h"

namespace lockstep::check {

void SharedRaces::check(SharedArray& array, const Access& access) {
  array.stop_logging(order_.last_barrier());
  for_each_word(access.offset, access.bytes, [&](uint64_t word, unsigned bytes, uint64_t) {
    Record record = access.record;
    record.bytes = bytes;
    if (!order_.cluster()) return add(array, word, record, [&] { return access; });
    // Other blocks may have been here, and this one's barriers say nothing of them.
    add_to_history(
        array.object.histories[word], record, order_.cluster()->first_epoch,
        [&](Record earlier) { return order_.is_own(earlier.epoch) && order_.follows_in_block(earlier, record.thread); },
        [&](Record earlier) { return judge_conflict(state_, order_, access, earlier); });
  });
}

}  // namespace lockstep::check
