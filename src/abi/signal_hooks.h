// How the driver hears of the program's calls that change the handling of signals.
#pragma once

#include <algorithm>
#include <array>
#include <csignal>

namespace lockstep::abi {

/// What a kernel's fault can raise.
inline constexpr std::array kFaultSignals = {SIGSEGV, SIGBUS, SIGILL};

inline bool is_fault_signal(int number) { return std::ranges::count(kFaultSignals, number) != 0; }

using Sigaction = int(int number, const struct sigaction* action, struct sigaction* old);

struct SignalHooks {
  /// Called in place of sigaction(). `next` is the C library's.
  int (*change_action)(Sigaction* next, int number, const struct sigaction* action, struct sigaction* old);
  /// Called on a thread that has changed its mask.
  void (*mask_changed)();
};

/// void (const SignalHooks*), in each library that stands in for those calls.
inline constexpr const char* kSetSignalHooksSymbol = "__cudaLockstepSetSignalHooks";

}  // namespace lockstep::abi
