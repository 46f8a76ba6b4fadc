#pragma once

#include <optional>
#include <string>

#include "tools/check/state.h"

namespace lockstep::check {

/// What the driver has said against the call that is failing.
struct RefusalReason {
  std::string reason;
  std::optional<uintptr_t> address;
  uint64_t size = 0;
};

/// The error that a kernel's fault leaves behind.
bool is_kernel_fault(int code);

/// Reports the calling thread's failed call, unless it is a failure that correct programs meet.
void check_refusal(State& state, int code, const char* name, const RefusalReason& refusal_reason);

}  // namespace lockstep::check
