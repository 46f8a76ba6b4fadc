// Stands in for the C library's functions that could keep a kernel's fault from Lockstep. Until the CPU's driver sets
// its hooks, each only passes the call on. All may be called from a signal handler.
#include <dlfcn.h>

#include <atomic>
#include <csignal>

#include "abi/signal_hooks.h"

#define EXPORTED extern "C" [[gnu::visibility("default")]]

namespace {

using lockstep::abi::SignalHooks;

std::atomic<const SignalHooks*> hooks = nullptr;

template <class Function>
Function* find_next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

struct Next {
  using SetMask = int(int, const sigset_t*, sigset_t*);
  using SetHandler = sighandler_t(int, sighandler_t);

  lockstep::abi::Sigaction* set_action = find_next<lockstep::abi::Sigaction>("sigaction");
  SetHandler* set_handler = find_next<SetHandler>("signal");
  SetHandler* set_handler_once = find_next<SetHandler>("__sysv_signal");
  SetMask* set_thread_mask = find_next<SetMask>("pthread_sigmask");
  SetMask* set_process_mask = find_next<SetMask>("sigprocmask");
};

const Next& next() {
  static const Next functions;
  return functions;
}

/// A signal handler may not look them up.
[[gnu::constructor]] void find_next_functions() { next(); }

int set_action(int number, const struct sigaction* action, struct sigaction* old) {
  const SignalHooks* const driver = hooks;
  return driver ? driver->change_action(next().set_action, number, action, old)
                : next().set_action(number, action, old);
}

sighandler_t set_handler(Next::SetHandler* plainly, int number, sighandler_t handler, int flags) {
  if (!lockstep::abi::is_fault_signal(number) || handler == SIG_ERR) return plainly(number, handler);
  struct sigaction action = {}, old = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  return set_action(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

int set_mask(Next::SetMask* plainly, int how, const sigset_t* set, sigset_t* old) {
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
  return set_handler(next().set_handler, number, handler, SA_RESTART);
}

/// What `signal` means in strict C.
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  return set_handler(next().set_handler_once, number, handler, static_cast<int>(SA_RESETHAND | SA_NODEFER));
}

EXPORTED int pthread_sigmask(int how, const sigset_t* set, sigset_t* old) noexcept {
  return set_mask(next().set_thread_mask, how, set, old);
}

EXPORTED int sigprocmask(int how, const sigset_t* set, sigset_t* old) noexcept {
  return set_mask(next().set_process_mask, how, set, old);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
