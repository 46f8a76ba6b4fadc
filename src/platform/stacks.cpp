#include "platform/stacks.h"

#include <pthread.h>

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdint>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "base/immortal.h"
#include "platform/threads.h"

namespace lockstep {
namespace {

namespace context = boost::context;

constexpr size_t kAmpleBytes = kThreadStackBytes / 2;

struct Bounds {
  uintptr_t low = 0, high = 0;
};

/// Those of the thread's own stack, or of the one that it has borrowed.
[[gnu::tls_model("initial-exec")]] thread_local Bounds bounds;

/// Empty, but not zero, if the system cannot tell.
Bounds find_own_bounds() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {1, 1};
  void* start = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(start), reinterpret_cast<uintptr_t>(start) + size};
}

class SpareStacks {
 public:
  context::stack_context take() {
    const std::scoped_lock lock(mutex_);
    if (stacks_.empty()) return context::protected_fixedsize_stack(kThreadStackBytes).allocate();
    const context::stack_context stack = stacks_.back();
    stacks_.pop_back();
    return stack;
  }

  void give(context::stack_context stack) {
    const std::scoped_lock lock(mutex_);
    stacks_.push_back(stack);
  }

 private:
  std::mutex mutex_;
  std::vector<context::stack_context> stacks_;
};

struct Call {
  void (*function)(const void*);
  const void* argument;
  std::exception_ptr thrown;
};

void make_call(context::detail::transfer_t from) {
  Call& call = *static_cast<Call*>(from.data);
  try {
    call.function(call.argument);
  } catch (...) {
    call.thrown = std::current_exception();
  }
  context::detail::jump_fcontext(from.fctx, nullptr);
}

void run_on_borrowed_stack(Call call) {
  const context::stack_context stack = immortal<SpareStacks>().take();
  const auto top = reinterpret_cast<uintptr_t>(stack.sp);
  const Bounds own = std::exchange(bounds, {top - stack.size, top});
  context::detail::jump_fcontext(context::detail::make_fcontext(stack.sp, stack.size, make_call), &call);
  bounds = own;
  immortal<SpareStacks>().give(stack);
  if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace

void run_with_ample_stack(void (*function)(const void*), const void* argument) {
  if (bounds.high == 0) bounds = find_own_bounds();
  // A coroutine's stack lies outside the bounds.
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (here > bounds.low + kAmpleBytes && here < bounds.high) return function(argument);
  run_on_borrowed_stack({.function = function, .argument = argument});
}

}  // namespace lockstep
