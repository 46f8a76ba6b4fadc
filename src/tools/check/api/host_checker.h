#pragma once

#include <atomic>
#include <unordered_map>

#include "tools/check/api/closed_memory.h"
#include "tools/check/api/copied_gaps.h"
#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

/// Checks the host's own accesses to memory that kernels can reach.
class HostChecker {
 public:
  explicit HostChecker(State& state)
      : device_memory(state.addresses), state_(state), order_(state.order, state.releases, 1) {}

  /// Takes the lock only if the access could be a mistake. `function` is the host function that runs, if any.
  void access(uintptr_t address, uint64_t size, unsigned how, uintptr_t code, const Actor* function);

  /// For code that does not report its accesses, from the handler of the signal.
  void fault(uintptr_t address, uintptr_t instruction);

  /// An access that was harmless may no longer be: work is submitted, memory is freed, or a thread starts or ends.
  void unsettle() { ++generation_; }
  /// With the lock, after State::releases has been cleared.
  void forget() { order_.start(state_.order.host(), 0); }

  /// These need the lock.
  CopiedGaps gaps;
  ClosedMemory device_memory;

 private:
  bool check_pointer(const Object* object, uintptr_t address, uint64_t size, unsigned how, uintptr_t code);
  void check_free(const Object& object, uintptr_t code);
  void check_races(Object& object, uint64_t offset, uint64_t size, unsigned how, uintptr_t code, const Actor* function);
  void check_defined(const Object& object, uint64_t offset, uint64_t size, uintptr_t code);
  PlaceId place_of(uintptr_t code);

  State& state_;
  BlockClocks order_;
  std::unordered_map<uintptr_t, PlaceId> places_;
  std::atomic<uint64_t> generation_ = 0;
  /// How many more accesses may be recorded only because another thread could go on to submit work.
  uint64_t spare_records_ = 1 << 22;
};

}  // namespace lockstep::check
