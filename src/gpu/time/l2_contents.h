// What L2 keeps from one piece of work to the next.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/model.h"
#include "gpu/time/work.h"

namespace lockstep::gpu {

/// Knows how much of each buffer is there, but not which part.
class L2Contents {
 public:
  explicit L2Contents(const Model& model);

  /// Sets each BufferWork::cached, and then holds what the launch leaves behind.
  void run(LaunchWork& work);
  /// A copy, a fill or a library has gone through that many bytes of a buffer. Gives the share that was here.
  double touch(uint64_t buffer, double bytes);
  void forget(uint64_t buffer);

 private:
  struct Held {
    uint64_t buffer;
    double bytes;
  };

  const double capacity_;
  /// The most recent first.
  std::vector<Held> held_;
};

}  // namespace lockstep::gpu
