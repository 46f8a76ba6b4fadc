// How the driver answers the program's timers.
#pragma once

#include <chrono>
#include <ctime>
#include <optional>

namespace lockstep::abi {

class HostClock {
 public:
  using Time = std::chrono::nanoseconds;

  /// Nothing where the real clock is meant. A signal handler may call it.
  virtual std::optional<Time> read(clockid_t clock) = 0;

  /// How far the calling thread's clocks are ahead of the real ones. Nothing if it reads those.
  virtual std::optional<Time> lead() = 0;

  /// A wait until that time, of any clock, has timed out by the real one. False if it must go on.
  virtual bool has_come(Time deadline) = 0;

 protected:
  ~HostClock() = default;
};

/// void (HostClock*), in the library that stands in for the C library's timers.
inline constexpr const char* kSetHostClockSymbol = "__cudaLockstepSetHostClock";

}  // namespace lockstep::abi
