// How one of Lockstep's threads waits for another, with no lock.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "platform/cpu.h"

namespace lockstep {

/// What different threads write must be this far apart, or their cores fight over it.
#if defined(__aarch64__)
inline constexpr size_t kCacheLine = 128;  // Apple's
#else
inline constexpr size_t kCacheLine = 64;
#endif

/// How long to keep the core, and then how long to offer it to any other thread between looks.
struct Spin {
  std::chrono::microseconds keeping{0}, yielding{0};
};

/// Returns whether the condition came true in that time.
template <class Condition>
bool spin_until(const Condition& condition, Spin spin) {
  if (condition()) return true;
  const auto start = std::chrono::steady_clock::now();
  for (auto now = start; now < start + spin.keeping + spin.yielding; now = std::chrono::steady_clock::now()) {
    now < start + spin.keeping ? spin_pause() : std::this_thread::yield();
    if (condition()) return true;
  }
  return false;
}

/// Any thread may ring it, and one waits for it. Ringing takes a system call only if that one is asleep.
class Doorbell {
 public:
  void ring() {
    if (state_.exchange(Rung) == Asleep) wake();
  }

  bool has_rung() const { return state_.load(std::memory_order_relaxed) == Rung; }

  /// Sleeps, unless it has rung since the last wait.
  void wait();

 private:
  enum State : uint32_t { Quiet, Rung, Asleep };

  void wake();

  std::atomic<State> state_ = Quiet;
};

}  // namespace lockstep
