#pragma once

#include <atomic>
#include <unordered_map>

#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

/// Checks the host's own accesses to memory that kernels can reach.
class HostChecker {
 public:
  explicit HostChecker(State& state) : state_(state), order_(state.order, state.releases, 1) {}

  /// Takes the lock only if the access could be a mistake. `function` is the host function that runs, if any.
  void access(uintptr_t address, uint64_t size, unsigned how, uintptr_t code, const Actor* function);

  /// With the lock, whenever the streams or the objects have changed.
  void refresh();
  /// Likewise, after State::releases has been cleared.
  void forget() { order_.start(state_.order.host(), 0); }

 private:
  bool check_pointer(const Object* object, uintptr_t address, uint64_t size, unsigned how, uintptr_t code);
  void check_defined(const Object& object, uint64_t offset, uint64_t size, uintptr_t code);
  PlaceId place_of(uintptr_t code);

  State& state_;
  BlockClocks order_;
  std::unordered_map<uintptr_t, PlaceId> places_;
  /// Objects::generation while the host has waited for all its work, and otherwise zero.
  std::atomic<uint64_t> quiet_generation_ = 0;
};

}  // namespace lockstep::check
