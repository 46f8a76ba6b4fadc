#include "platform/fault_signals.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

#include "abi/signal_hooks.h"

namespace lockstep {
namespace {

using abi::kFaultSignals;
using Action = struct sigaction;
using Wrapper = void (*)(int, siginfo_t*, void*);

/// What a wrapper must know of the program's action. The system keeps the rest.
struct Wrapped {
  uint64_t handler : 61;
  uint64_t takes_info : 1;
  uint64_t resets : 1;
  uint64_t is_set : 1;

  bool operator==(const Wrapped&) const = default;
};
static_assert(std::atomic<Wrapped>::is_always_lock_free);

/// Each distinct action keeps its own wrapper for good. So one that the program has saved still means the same when
/// it is restored or chained to.
constexpr size_t kWrappers = 64;
std::array<std::atomic<Wrapped>, kWrappers> wrapped_actions;

std::atomic<FaultClaim> claim_fault = nullptr;
/// The program's calls come through the hooks.
std::atomic<bool> is_interposed = false;
/// A default action is about to end the process, and must not be wrapped.
std::atomic<bool> is_dying = false;
[[gnu::tls_model("initial-exec")]] thread_local bool known_unblocked = false;

Action wrap(Action action);

void take_default_action(int number, bool was_sent) {
  is_dying = true;
  const Action by_default = {};
  sigaction(number, &by_default, nullptr);
  // A real fault comes again on return, from the place that a core dump should show.
  if (was_sent) std::raise(number);
}

void deliver(Wrapped action, int number, siginfo_t* info, void* context) {
  if (claim_fault.load()(number, *info, context)) return;
  const auto handler = reinterpret_cast<sighandler_t>(action.handler);
  const bool was_sent = info->si_code <= 0;
  if (handler == SIG_IGN && was_sent) return;
  if (handler == SIG_DFL || handler == SIG_IGN) return take_default_action(number, was_sent);
  if (action.resets) {
    const Action by_default = wrap({});
    sigaction(number, &by_default, nullptr);
  }
  // The handler may leave by longjmp, with its signal still blocked.
  known_unblocked = false;
  action.takes_info ? reinterpret_cast<Wrapper>(action.handler)(number, info, context) : handler(number);
}

template <size_t... Index>
constexpr std::array<Wrapper, kWrappers> make_wrappers(std::index_sequence<Index...>) {
  return {
      [](int number, siginfo_t* info, void* context) { deliver(wrapped_actions[Index], number, info, context); }...};
}
constexpr std::array wrappers = make_wrappers(std::make_index_sequence<kWrappers>());

/// kWrappers if it is not wrapped.
size_t wrapper_of(const Action& action) { return std::ranges::find(wrappers, action.sa_sigaction) - wrappers.begin(); }

Action wrap(Action action) {
  if (wrapper_of(action) != kWrappers) {
    // signal() hands back only the handler, and forgets the flags.
    action.sa_flags |= SA_SIGINFO;
    return action;
  }
  const Wrapped wanted = {.handler = reinterpret_cast<uintptr_t>(action.sa_handler),
                          .takes_info = (action.sa_flags & SA_SIGINFO) != 0,
                          .resets = (action.sa_flags & SA_RESETHAND) != 0,
                          .is_set = true};
  for (size_t index = 0; index < kWrappers && !is_dying; ++index) {
    Wrapped found = {};
    if (!wrapped_actions[index].compare_exchange_strong(found, wanted) && found != wanted) continue;
    action.sa_sigaction = wrappers[index];
    action.sa_flags = static_cast<int>((action.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
    break;
  }
  return action;
}

void unwrap(Action& action) {
  const size_t index = wrapper_of(action);
  if (index == kWrappers) return;
  const Wrapped wrapped = wrapped_actions[index];
  action.sa_handler = reinterpret_cast<sighandler_t>(wrapped.handler);
  if (!wrapped.takes_info) action.sa_flags &= ~SA_SIGINFO;
  if (wrapped.resets) action.sa_flags |= static_cast<int>(SA_RESETHAND);
}

int change_action(abi::Sigaction* next, int number, const Action* action, Action* old) {
  is_interposed = true;
  if (!abi::is_fault_signal(number)) return next(number, action, old);
  const Action wrapped = action ? wrap(*action) : Action{};
  const int result = next(number, action ? &wrapped : nullptr, old);
  if (result == 0 && old) unwrap(*old);
  return result;
}

void wrap_current_actions() {
  for (const int number : kFaultSignals) {
    Action current;
    sigaction(number, nullptr, &current);
    if (wrapper_of(current) != kWrappers && (current.sa_flags & SA_SIGINFO)) continue;
    // Another thread may set an action between the two calls, which is then the one to keep.
    for (Action expected = current;;) {
      const Action wrapped = wrap(current);
      sigaction(number, &wrapped, &current);
      unwrap(expected);
      unwrap(current);
      if (current.sa_handler == expected.sa_handler) break;
      expected = wrapped;
    }
  }
}

}  // namespace

void intercept_faults(FaultClaim claim) {
  [[maybe_unused]] static const bool is_set_up = [claim] {
    static constexpr abi::SignalHooks kHooks = {change_action, [] { known_unblocked = false; }};
    claim_fault = claim;
    if (void* const set_hooks = dlsym(RTLD_DEFAULT, abi::kSetSignalHooksSymbol))
      reinterpret_cast<void (*)(const abi::SignalHooks*)>(set_hooks)(&kHooks);
    // These calls go the way that the program's do, and so show whether that is through the hooks.
    wrap_current_actions();
    return true;
  }();
  if (!is_interposed.load(std::memory_order_relaxed)) wrap_current_actions();
}

FaultsUnblocked::FaultsUnblocked() {
  if (known_unblocked) return;
  sigset_t faults;
  sigemptyset(&faults);
  for (const int number : kFaultSignals) sigaddset(&faults, number);
  pthread_sigmask(SIG_UNBLOCK, &faults, &before_);
  were_blocked_ = std::ranges::any_of(kFaultSignals, [&](int number) { return sigismember(&before_, number) == 1; });
  known_unblocked = is_interposed && !were_blocked_;
}

FaultsUnblocked::~FaultsUnblocked() {
  if (were_blocked_) pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

}  // namespace lockstep
