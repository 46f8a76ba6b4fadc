// Stands in for the C library's functions that could keep a kernel's fault from Lockstep. Until the CPU's driver sets
// its hooks, each only passes the call on. All may be called from a signal handler.
#include <atomic>
#include <csignal>

#include "abi/signal_hooks.h"
#include "platform/interpose/next.h"

namespace {

using lockstep::Next;
using lockstep::abi::SignalHooks;

std::atomic<const SignalHooks*> hooks = nullptr;

using SetMask = int(int, const sigset_t*, sigset_t*);
using SetHandler = sighandler_t(int, sighandler_t);

constinit Next<lockstep::abi::Sigaction> next_sigaction{"sigaction"};
constinit Next<SetHandler> next_signal{"signal"}, next_sysv_signal{"__sysv_signal"};
constinit Next<SetMask> next_pthread_sigmask{"pthread_sigmask"}, next_sigprocmask{"sigprocmask"};

/// A signal handler may not look them up.
[[gnu::constructor]] void find_next_functions() {
  next_sigaction.get();
  next_signal.get();
  next_sysv_signal.get();
  next_pthread_sigmask.get();
  next_sigprocmask.get();
}

int set_action(int number, const struct sigaction* action, struct sigaction* old) {
  const SignalHooks* const driver = hooks;
  return driver ? driver->change_action(next_sigaction.get(), number, action, old)
                : next_sigaction.get()(number, action, old);
}

sighandler_t set_handler(SetHandler* plainly, int number, sighandler_t handler, int flags) {
  if (!lockstep::abi::is_fault_signal(number) || handler == SIG_ERR) return plainly(number, handler);
  struct sigaction action = {}, old = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  return set_action(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

int set_mask(SetMask* plainly, int how, const sigset_t* set, sigset_t* old) {
  const int result = plainly(how, set, old);
  if (const SignalHooks* const driver = hooks; driver && set) driver->mask_changed();
  return result;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED void __cudaLockstepSetSignalHooks(const SignalHooks* driver) { hooks = driver; }

EXPORTED int sigaction(int number, const struct sigaction* action, struct sigaction* old) noexcept {
  return set_action(number, action, old);
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) noexcept {
  return set_handler(next_signal.get(), number, handler, SA_RESTART);
}

/// What `signal` means in strict C.
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  return set_handler(next_sysv_signal.get(), number, handler, static_cast<int>(SA_RESETHAND | SA_NODEFER));
}

EXPORTED int pthread_sigmask(int how, const sigset_t* set, sigset_t* old) noexcept {
  return set_mask(next_pthread_sigmask.get(), how, set, old);
}

EXPORTED int sigprocmask(int how, const sigset_t* set, sigset_t* old) noexcept {
  return set_mask(next_sigprocmask.get(), how, set, old);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
