#pragma once

#include <cstring>
#include <utility>

#include "abi/screen.h"
#include "tools/check/screen/marks.h"

namespace lockstep::check {

/// What one core knows of one of the kernel's accesses.
struct ScreenedAccess {
  /// Null until it first runs.
  const Site* site = nullptr;
  Deed deed = Deed::Read;
  uint32_t source_bit = 0;
  /// Null if it has none.
  abi::Range* window = nullptr;

  // In shared memory.
  unsigned lease_halvings = 0;
  /// The last interval in which its window was opened.
  uint64_t leased_in = 0;

  // In global memory.
  Reader reader = Reader::Named;
  /// The object that it used last.
  abi::Range bytes;
  Visit* visit = nullptr;
  Marks::Slot* slots = nullptr;
  /// How many of its pieces have added nothing since it last sought a window, and how many it takes to seek one.
  uint32_t idle = 0, patience = 16;
};

/// Makes a run's stores one by one, as the kernel is about to. Before each, calls `add(deed, the lane's own run)`.
template <class Add>
bool store_each(const abi::Event& event, const Run& run, const Add& add) {
  for (uint32_t index = 0; index < run.count; ++index) {
    const Run own = run.part(index);
    const uint32_t lane = own.lane;
    const std::array<uint32_t, 2> value = {event.rows[abi::Event::kValue][lane],
                                           event.rows[abi::Event::kValue + 1][lane]};
    static_assert(sizeof value == abi::kMaxToldBytes);
    void* const place = reinterpret_cast<void*>(own.address);
    const Deed deed = std::memcmp(place, &value, run.bytes) == 0 ? Deed::Rewrite : Deed::Write;
    if (!add(deed, own)) return false;
    std::memcpy(place, &value, run.bytes);
  }
  return true;
}

}  // namespace lockstep::check
