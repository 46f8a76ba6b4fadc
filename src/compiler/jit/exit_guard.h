#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <shared_mutex>
#include <tuple>

#include "base/immortal.h"

namespace lockstep::jit {

/// Kernels may go on running while the program exits, but LLVM cannot be used once its static objects are destroyed.
class ExitGuard {
 public:
  ExitGuard() { renew(); }

  /// It then closes before the static objects that have been made so far are destroyed.
  static void renew() {
    std::ignore = std::atexit([] { immortal<ExitGuard>().close(); });
  }

  template <class Body>
  void unless_exiting(const Body& body) {
    const std::shared_lock lock(mutex_);
    if (!is_closed_) body();
  }

 private:
  void close() {
    // The child of a fork lacks the thread that may hold the lock.
    if (getpid() != process_) return;
    is_closed_ = true;
    const std::scoped_lock wait(mutex_);
  }

  pid_t process_ = getpid();
  std::atomic<bool> is_closed_ = false;
  std::shared_mutex mutex_;
};

}  // namespace lockstep::jit
