#include "tools/check/memory/word_accesses.h"

#include "abi/lanes.h"

namespace lockstep::check {
namespace {

using abi::Event;
using abi::Lanes;

uint32_t& word_at(uintptr_t address) { return *reinterpret_cast<uint32_t*>(address); }

/// The index of the word, or a huge number if the offset is not that of one.
uint64_t word_index(uint64_t offset) { return std::rotr(offset, std::countr_zero(kWordBytes)); }

/// Whether an earlier block has read the word, and none has written it. Any write races with that read already.
bool has_foreign_reader(const History& history, Epoch horizon, Epoch block_start) {
  bool read = false, written = false;
  for (const Record record : history) {
    written |= record.writes && record.epoch >= horizon;
    read |=
        record.epoch >= horizon && record.epoch < block_start && record.bytes == kAllBytes && record.is(Strength::Weak);
  }
  return read && !written;
}

}  // namespace

uint32_t WordAccesses::move_shared(SharedArray& array, const Site& site, uint32_t lanes) {
  array.stop_logging(order_.last_barrier());
  const uintptr_t start = array.object.start;
  const uint64_t words = array.object.size / kWordBytes;
  const uint32_t* const settled = array.settled.data();
  const auto [block_stamp, warp_stamp] = races_.settling_stamps();
  const bool reads = loads();
  Event::Row& values = event_.rows[Event::kValue];
  Record record = record_for(site, array.object);
  uint32_t left = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const uintptr_t address = event_.address[lane];
    const uint64_t word = word_index(address - start);
    if (reads && word < words && (settled[word] == block_stamp || settled[word] == warp_stamp)) [[likely]] {
      values[lane] = word_at(address);
    } else if (word >= words || !is_all_defined(array.object, word, lane)) {
      left |= 1U << lane;
    } else {
      record.thread = thread_of(lane);
      races_.add(array, word, record, [&] { return word_access(array.object, word, record, lane); });
      move_word(array.object, word, lane);
    }
  }
  return left;
}

uint32_t WordAccesses::move_global(Object& object, const Site& site, uint32_t lanes) {
  const Epoch horizon = order_.actor().horizon;
  if (object.marks.epoch >= horizon || (!object.transfers.empty() && object.transfers.back().epoch >= horizon))
    return lanes;
  Record record = record_for(site, object);
  object.last_access = record.epoch;
  if (record.writes) note_writer(object);
  // A write may well follow another task's read, and not this one's.
  const bool is_alone = order_.actor().rivals == 0 && !state_.order.hosts.has_spawned();
  uint32_t left = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const uint64_t word = word_index(event_.address[lane] - object.start);
    if (word >= object.size / kWordBytes || !is_all_defined(object, word, lane)) {
      left |= 1U << lane;
      continue;
    }
    if (!record.writes && is_alone && has_foreign_reader(object.histories[word], horizon, order_.first_epoch())) {
      move_word(object, word, lane);
      continue;
    }
    record.thread = thread_of(lane);
    add_to_history(
        object.histories[word], record, horizon,
        [&](Record earlier) { return order_.surely_follows(earlier, record.thread); },
        [&](Record earlier) {
          return judge_conflict(state_, order_, word_access(object, word, record, lane), earlier);
        });
    move_word(object, word, lane);
  }
  return left;
}

[[gnu::always_inline]] inline bool WordAccesses::is_all_defined(const Object& object, uint64_t word,
                                                                unsigned lane) const {
  if (loads()) return state_of(object, word).defined == kAllBytes;
  return !event_.type.tainted || event_.rows[Event::kUndefined][lane] == 0;
}

Access WordAccesses::word_access(Object& object, uint64_t word, Record record, unsigned lane) const {
  return {object, word * kWordBytes, kWordBytes, record,
          record.writes && word_at(event_.address[lane]) == event_.rows[Event::kValue][lane]};
}

inline void WordAccesses::move_word(Object& object, uint64_t word, unsigned lane) {
  if (loads()) {
    event_.rows[Event::kValue][lane] = word_at(event_.address[lane]);
    return;
  }
  word_at(event_.address[lane]) = event_.rows[Event::kValue][lane];
  if (object.states.get()) object.states[word] = {kAllBytes};
  if (event_.rows[Event::kValue][lane] == kUndefinedFill) define(object, word * kWordBytes, kWordBytes);
}

}  // namespace lockstep::check
