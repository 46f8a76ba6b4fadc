#include "launch/faults.h"

#include <array>
#include <csignal>
#include <mutex>

#include "jit/cpu.h"

namespace lockstep::launch {
namespace {

constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGILL};

[[gnu::tls_model("initial-exec")]] thread_local FaultGuard* active_guard = nullptr;
std::array<struct sigaction, NSIG> previous_actions;

/// A fault in the program's own code goes where it would have gone without us.
void pass_on(int number, siginfo_t* info, void* context) {
  const struct sigaction& previous = previous_actions[number];
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    sigaction(number, &previous, nullptr);
    if (info->si_code <= 0) std::raise(number);
  } else if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(number, info, context);
  } else {
    previous.sa_handler(number);
  }
}

void on_signal(int number, siginfo_t* info, void* context) {
  FaultGuard* guard = active_guard;
  if (!guard || info->si_code <= 0) return pass_on(number, info, context);
  guard->mishap.instruction = jit::interrupted_at(context);
  guard->mishap.address = reinterpret_cast<uintptr_t>(info->si_addr);
  guard->raise(number == SIGILL ? abi::FaultKind::IllegalInstruction : abi::FaultKind::IllegalAddress);
}

void install_handlers() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  // Not blocking the signal spares each launch the system call that would save the mask.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (int number : kSignals) sigaction(number, &action, &previous_actions[number]);
}

}  // namespace

FaultGuard::~FaultGuard() { active_guard = nullptr; }

bool FaultGuard::run(void (*function)(void*), void* argument) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  if (sigsetjmp(exit_, 0) != 0) return false;
  active_guard = this;
  function(argument);
  active_guard = nullptr;
  return true;
}

FaultGuard& FaultGuard::current() { return *active_guard; }

void FaultGuard::raise(abi::FaultKind kind) {
  mishap.kind = kind;
  active_guard = nullptr;
  siglongjmp(exit_, 1);
}

}  // namespace lockstep::launch
