#pragma once

#include "tools/check/memory/block_objects.h"
#include "tools/check/memory/pending_copies.h"
#include "tools/check/memory/shared_races.h"

namespace lockstep::check {

/// Finds accesses that come before the wait for an asynchronous copy.
class BlockCopies : BlockPart {
 public:
  BlockCopies(const BlockPart& block, BlockObjects& objects, SharedRaces& races)
      : BlockPart(block), objects_(objects), races_(races) {}

  void clear() { pending_.clear(); }

  /// The event is an access, which may itself start a copy.
  void check(const Site& site, uint32_t lanes) {
    if (event_.type.asynchronous || !pending_.empty()) check_each(site, lanes);
  }

  /// For a read that is no such event.
  void check_read(const Site& site, uint32_t thread, uintptr_t address, unsigned bytes) {
    if (!pending_.empty()) check_one(site, thread, address, bytes, "read");
  }

  /// The event commits, attaches or waits for copies.
  void order();

 private:
  void check_each(const Site& site, uint32_t lanes);
  void check_one(const Site& site, uint32_t thread, uintptr_t address, unsigned bytes, const char* deed);
  void finish(const PendingCopies::Copy& copy);

  BlockObjects& objects_;
  SharedRaces& races_;
  PendingCopies pending_;
};

}  // namespace lockstep::check
