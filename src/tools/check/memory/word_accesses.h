#pragma once

#include "tools/check/memory/block_objects.h"
#include "tools/check/memory/shared_races.h"

namespace lockstep::check {

/// The quick ways through the common case: a plain access of whole, aligned and defined words, all in one object. They
/// leave the event's rows for undefined bits as they are, so for a load those must be clear.
class WordAccesses : BlockPart {
 public:
  WordAccesses(const BlockPart& block, BlockObjects& objects, SharedRaces& races)
      : BlockPart(block), objects_(objects), races_(races) {}

  /// Checks and carries out what it can, and returns the lanes that need more.
  uint32_t try_access(const Site& site, uint32_t lanes) {
    SharedArray* const array = objects_.shared_array_at(event_.address[std::countr_zero(lanes)]);
    if (!array) return site.generation == state_.objects.generation() ? move_global(*site.object, site, lanes) : lanes;
    // A log could not hold other blocks' accesses.
    if (order_.cluster()) return lanes;
    const Record record = {kAllBytes, !loads(), 0, thread_of(0), site.place, state_.order.now()};
    const bool is_logged =
        lanes == event_.lanes && (loads() ? array->try_load(event_, record) : array->try_store(event_, record));
    return is_logged ? 0 : move_shared(*array, site, lanes);
  }

 private:
  uint32_t move_shared(SharedArray& array, const Site& site, uint32_t lanes);
  uint32_t move_global(Object& object, const Site& site, uint32_t lanes);
  bool is_all_defined(const Object& object, uint64_t word, unsigned lane) const;
  Access word_access(Object& object, uint64_t word, Record record, unsigned lane) const;
  void move_word(Object& object, uint64_t word, unsigned lane);

  BlockObjects& objects_;
  SharedRaces& races_;
};

}  // namespace lockstep::check
