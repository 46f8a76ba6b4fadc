// Keeps compiling out of the times that a program measures with events.
#pragma once

#include <chrono>

namespace lockstep::jit {

/// Stands still while a thread waits for a compiler, unless work runs meanwhile that does not.
std::chrono::steady_clock::time_point now_less_compiling();

/// Says what a thread does for as long as this exists.
class Activity {
 public:
  enum Kind {
    Working,
    /// Before the work that needs the code is submitted.
    Compiling,
    /// In the middle of that work.
    CompilingInWork,
  };

  explicit Activity(Kind kind);
  Activity(const Activity&) = delete;
  ~Activity();

 private:
  const Kind kind_;
};

}  // namespace lockstep::jit
