#pragma once

#include <algorithm>
#include <chrono>

namespace lockstep {

/// A time since the start of a virtual time line, on two scales.
struct Moment {
  /// Leaves out brief work of the host's, so that the device's work falls at the same times in every run.
  std::chrono::nanoseconds repeatable{};
  /// Has all of the host's work.
  std::chrono::nanoseconds actual{};

  Moment operator+(std::chrono::nanoseconds time) const { return {repeatable + time, actual + time}; }
};

inline Moment later(const Moment& a, const Moment& b) {
  return {std::max(a.repeatable, b.repeatable), std::max(a.actual, b.actual)};
}

inline std::chrono::nanoseconds from_seconds(double seconds) {
  return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace lockstep
