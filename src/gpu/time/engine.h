#pragma once

#include <chrono>
#include <map>

namespace lockstep::gpu {

/// A part of a GPU that streams share: a copy engine, or the multiprocessors. Work gets what earlier bookings leave.
class Engine {
 public:
  using Time = std::chrono::nanoseconds;

  struct Slot {
    Time start, end;
  };

  /// For work that by itself would take that long and that share of the engine. With less, it takes longer.
  Slot book(Time ready, Time duration, double share = 1);

 private:
  /// From each of these times to the next, how many parts of the engine are taken. None are after the last.
  std::map<Time, int> taken_;
};

}  // namespace lockstep::gpu
