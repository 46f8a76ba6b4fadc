#include <string>

#include "base/refusal.h"
#include "cuda/backend/backend.h"
#include "platform/forwarding.h"

namespace {

constexpr int kNoDevice = 100, kNotSupported = 801;

const void* find(const char* name) {
  if (const void* const function = lockstep::driver_function(name)) return function;
  return reinterpret_cast<const void*>(lockstep::open_driver() ? +[] { return kNotSupported; }
                                                               : +[] { return kNoDevice; });
}

/// The vendor's driver has it, or else the CPU's has what stands in.
const void* find_or(const char* name, const void* stand_in) {
  const void* const function = lockstep::runs_on_gpu() ? lockstep::driver_function(name) : nullptr;
  return function ? function : stand_in;
}

int refuse_narrow(const char* name) {
  return lockstep::code_of<int>([&] { lockstep::refuse_unsupported(std::string(name) + " without _v2"); });
}

}  // namespace

#define FORWARD(name) LOCKSTEP_FORWARD(name, find(#name))  // NOLINT(bugprone-throwing-static-initialization)
#include "functions.inc"

// Programs that load the driver themselves also look up the first revisions, which its header no longer names.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
#define SAME_PARAMETERS(name) LOCKSTEP_FORWARD(name, find_or(#name, find(#name "_v2")))
#define NARROW(name)                                          \
  static int refuse_##name() { return refuse_narrow(#name); } \
  LOCKSTEP_FORWARD(name, find_or(#name, reinterpret_cast<const void*>(refuse_##name)))
#include "cuda/loader/first_revisions.inc"
// NOLINTEND(bugprone-throwing-static-initialization)
