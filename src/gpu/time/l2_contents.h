// What L2 keeps from one piece of work to the next.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "gpu/time/speeds.h"
#include "gpu/time/work.h"

namespace lockstep::gpu {

/// Knows how much of each buffer is there, but not which part.
class L2Contents {
 public:
  explicit L2Contents(const Model& model);

  /// Sets each BufferWork::cached and LaunchWork::evicted_bytes, and then holds what the launch leaves behind.
  void run(LaunchWork& work);
  /// A copy, a fill or a library has gone through that many bytes of a buffer. Gives the share that was here.
  double touch(uint64_t buffer, double bytes, bool writes);
  void forget(uint64_t buffer);

 private:
  /// The parts of buffers that one piece of work went through, and that none has since.
  using Visit = std::vector<std::pair<uint64_t, double>>;

  /// The bytes of a buffer that the visits have.
  double known_bytes(uint64_t buffer) const;
  /// The share of so many of its bytes that is still held, once that many new ones have come in.
  double held_share(uint64_t buffer, double bytes, double new_bytes) const;
  void add(Visit visit);
  void bring_in(double bytes, double written);

  const Speeds& speeds_;
  /// The most recent first.
  std::deque<Visit> visits_;
  bool is_full_ = false;
  /// Of what it holds, the share that DRAM does not have yet.
  double dirty_share_ = 0;
};

}  // namespace lockstep::gpu
