// Shares the signals that faults raise with the program, which may set its own handlers and masks at any time.
//
// The handler that the system knows is always one of Lockstep's wrappers, with the program's own flags and mask. A
// wrapper offers the signal to Lockstep, and then does what the program asked for. Where the program's calls come
// through src/platform/interpose, its actions are wrapped as it sets them, and it never sees a wrapper. Elsewhere, as
// when Lockstep is loaded by dlopen, each launch asks the system and wraps what it finds.
#pragma once

#include <csignal>

namespace lockstep {

/// Called in the signal's handler. Returns false to leave the signal to the program.
using FaultClaim = bool (*)(int number, const siginfo_t& info, void* context);

/// Makes faults go to the function first. For each launch, always with the same function.
void intercept_faults(FaultClaim claim);

/// While one exists, this thread does not block the signals of faults. The system would end the process otherwise.
class FaultsUnblocked {
 public:
  FaultsUnblocked();
  FaultsUnblocked(const FaultsUnblocked&) = delete;
  ~FaultsUnblocked();

 private:
  bool were_blocked_ = false;
  sigset_t before_;
};

}  // namespace lockstep
