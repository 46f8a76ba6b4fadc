#pragma once

#include <deque>

#include "tools/check/async/part.h"

namespace lockstep::check {

/// Holds operations and plain accesses against each other, in units of shared memory.
class Tiles : AsyncPart {
 public:
  explicit Tiles(const AsyncPart& part) : AsyncPart(part) {}

  void clear();

  /// The unit at that address, which lies in the array.
  void read(Operation& operation, SharedArray& array, uintptr_t address);
  /// Reductions may overlap.
  void write(Operation& operation, SharedArray& array, uintptr_t address, bool reduces);

  /// The event is a load, a store or an atomic.
  void check_plain(const Site& site, uint32_t lanes);

  /// The event is a proxy fence for shared memory.
  void fence();

 private:
  /// A plain access has no operation.
  struct User {
    const Site* site;
    uint64_t block;
    uint32_t thread;
    bool writes;
    const Operation* operation = nullptr;
  };

  static User user_of(const Operation& operation, bool writes) {
    return {operation.site, operation.block, operation.thread, writes, &operation};
  }
  static Ledger::Unit& unit_at(SharedArray& array, uintptr_t address) {
    return array.ledger().units[(address - array.object.start) / abi::kBulkUnit];
  }

  void require_ended(const Operation* earlier, bool wrote, const User& user, SharedArray& array, uintptr_t address);
  void require_fence(const Ledger::Unit& unit, const Operation& operation, SharedArray& array, uintptr_t address);
  /// Visits the plain accesses of the unit that nothing is yet known to order before the thread.
  template <class Visit>
  void for_each_recent(SharedArray& array, uintptr_t address, uint32_t thread, const Visit& visit);
  PlainWrite& current_write(uint32_t thread);

  void report_race(const User& earlier, const User& later, SharedArray& array, uintptr_t address);
  static std::string cure(const User& earlier, const User& later, bool is_first_copy);

  std::deque<PlainWrite> plain_writes_;
  /// Each thread's latest, and all that a fence may still be needed for.
  std::vector<PlainWrite*> latest_writes_, open_writes_;
};

}  // namespace lockstep::check
