#include "launch/services/deferred_atomics.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "abi/zones.h"
#include "launch/faults.h"

namespace lockstep::launch {
namespace {

constexpr size_t kSlots = 1024;
/// Three cache lines, so that neighbouring slots spread over all of a cache's sets.
constexpr size_t kOperandsPerSlot = 24;
/// A launch with no more calls than this would spend longer on setting up the table.
constexpr uint32_t kDirectCalls = 32;
constexpr uint64_t kWidestAccess = 16;

thread_local DeferredAtomics* current = nullptr;

}  // namespace

struct DeferredAtomics::Table {
  struct Slot {
    void* address = nullptr;
    abi::ApplyAtomics apply = nullptr;
    uint32_t count = 0;
  };

  void flush(size_t index) {
    Slot& slot = slots[index];
    if (slot.count != 0) slot.apply(slot.address, operands[index].data(), std::exchange(slot.count, 0));
  }

  void add(abi::ApplyAtomics apply, void* address, uint64_t operand, bool sums) {
    const size_t index = reinterpret_cast<uintptr_t>(address) / sizeof(uint32_t) % kSlots;
    Slot& slot = slots[index];
    if (slot.address != address || slot.apply != apply) {
      // The first for an address is not put off, so a wild pointer faults at its own line.
      flush(index);
      apply(address, &operand, 1);
      slot = {address, apply};
      return;
    }
    if (slot.count == 0) {
      const uint64_t place = reinterpret_cast<uintptr_t>(address) % abi::kSetBit;
      lowest = std::min(lowest, place);
      highest = std::max(highest, place);
    } else if (sums) {
      operands[index][0] += operand;
      return;
    }
    operands[index][slot.count] = operand;
    if (++slot.count == kOperandsPerSlot) flush(index);
  }

  abi::PendingRange range() const {
    if (lowest > highest) return {};
    return {lowest - (kWidestAccess - 1), highest - lowest + kWidestAccess - 1 + sizeof(uint64_t)};
  }

  /// Of the addresses for which anything has been put off.
  uint64_t lowest = UINT64_MAX, highest = 0;
  std::array<Slot, kSlots> slots;
  std::array<std::array<uint64_t, kOperandsPerSlot>, kSlots> operands;
};

DeferredAtomics::DeferredAtomics() { current = this; }

DeferredAtomics::~DeferredAtomics() { current = nullptr; }

void DeferredAtomics::flush() {
  for (size_t index = 0; table_ && index < kSlots; ++index) table_->flush(index);
}

void DeferredAtomics::defer(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses, const uint64_t* operands,
                            uint32_t sums) {
  FaultGuard::current().note_call(__builtin_return_address(0));
  DeferredAtomics& self = *current;
  if (!self.table_ && !self.is_settled_ && ++self.calls_ > kDirectCalls)
    self.table_ = std::make_unique_for_overwrite<Table>();
  Table* const table = self.table_.get();
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    if (table) {
      table->add(apply, addresses[lane], operands[lane], sums != 0);
    } else {
      apply(addresses[lane], &operands[lane], 1);
    }
  }
  if (table) self.pending_ = table->range();
}

const abi::PendingRange* DeferredAtomics::pending() { return &current->pending_; }

void DeferredAtomics::settle() {
  current->flush();
  current->table_.reset();
  current->pending_ = {};
  current->is_settled_ = true;
}

}  // namespace lockstep::launch
