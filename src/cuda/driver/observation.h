// The checker or the profiler that the `lockstep` command, or LOCKSTEP_CLOCK, has asked for.
#pragma once

#include <fmt/core.h>

#include "base/refusal.h"
#include "cuda/driver/unseen_errors.h"
#include "cuda/observer/device_observer.h"

namespace lockstep::driver {

/// Null in an ordinary run.
inline observe::DeviceObserver*& observer() {
  static observe::DeviceObserver* current = nullptr;
  return current;
}

/// Before the device is made. Throws an Error if the request is bad.
void start_observer();

/// See DeviceObserver::allocated_opaque. The result also tells the observer when the memory goes.
std::shared_ptr<std::byte> observe_opaque(std::shared_ptr<std::byte> block, uint64_t size, bool is_array);

/// As require(), for a condition on those bytes.
inline void require_memory(bool condition, uintptr_t address, uint64_t size, int code = Refusal::kInvalidValue) {
  if (condition) return;
  if (observer()) observer()->objects_to(address, size);
  give_memory_as_reason(address, size);
  refuse(code);
}

/// Says why the call that is under way is about to fail, to whoever will report that.
inline void explain_refusal(const std::string& reason) {
  if (observer()) observer()->objects_that(reason);
  give_reason(reason);
}

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_because(fmt::format_string<Args...> reason, Args... args) {
  explain_refusal(fmt::format(reason, std::move(args)...));
  refuse(Refusal::kInvalidValue);
}

/// As require(), with a reason for the user.
template <class... Args>
void require_because(bool condition, fmt::format_string<Args...> reason, Args... args) {
  if (!condition) refuse_because<Args...>(reason, std::move(args)...);
}

/// Tells the observer that the calling thread waits for the device, for as long as this exists.
class HostWaiting {
 public:
  HostWaiting() {
    if (observer()) observer()->host_waits(true);
  }
  HostWaiting(const HostWaiting&) = delete;
  ~HostWaiting() {
    if (observer()) observer()->host_waits(false);
  }
};

}  // namespace lockstep::driver
