#include "launch/services/deferred_atomics.h"

#include <array>
#include <bit>
#include <utility>

#include "launch/faults.h"

namespace lockstep::launch {
namespace {

constexpr size_t kSlots = 1024;
/// Three cache lines, so that neighbouring slots spread over all of a cache's sets.
constexpr size_t kOperandsPerSlot = 24;
/// A launch with no more calls than this would spend longer on setting up the table.
constexpr uint32_t kDirectCalls = 32;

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

  void add(abi::ApplyAtomics apply, void* address, uint64_t operand) {
    const size_t index = reinterpret_cast<uintptr_t>(address) / sizeof(uint32_t) % kSlots;
    Slot& slot = slots[index];
    if (slot.address != address || slot.apply != apply) {
      // The first for an address is not put off, so a wild pointer faults at its own line.
      flush(index);
      apply(address, &operand, 1);
      slot = {address, apply};
      return;
    }
    operands[index][slot.count] = operand;
    if (++slot.count == kOperandsPerSlot) flush(index);
  }

  std::array<Slot, kSlots> slots;
  std::array<std::array<uint64_t, kOperandsPerSlot>, kSlots> operands;
};

DeferredAtomics::DeferredAtomics() { current = this; }

DeferredAtomics::~DeferredAtomics() { current = nullptr; }

void DeferredAtomics::flush() {
  for (size_t index = 0; table_ && index < kSlots; ++index) table_->flush(index);
}

void DeferredAtomics::add(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses, const uint64_t* operands) {
  if (!table_ && ++calls_ > kDirectCalls) table_ = std::make_unique_for_overwrite<Table>();
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    if (table_) {
      table_->add(apply, addresses[lane], operands[lane]);
    } else {
      apply(addresses[lane], &operands[lane], 1);
    }
  }
}

void DeferredAtomics::defer(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses, const uint64_t* operands) {
  FaultGuard::current().fault.last_call = reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - 1;
  current->add(apply, lanes, addresses, operands);
}

}  // namespace lockstep::launch
