// What of a launch's traffic gets past L2.
#pragma once

#include <vector>

#include "gpu/time/speeds.h"
#include "gpu/time/work.h"

namespace lockstep::gpu {

/// For one buffer.
struct DramUse {
  /// What DRAM spends, on average, for each sector that L2 is asked to read or write.
  double read_seconds = 0, write_seconds = 0;
  /// The part of the first that goes to writing what the read pushes out.
  double evicting_seconds = 0;
  /// The share of the sectors read that L2 lacks.
  double misses = 0;
  bool on_host = false;
};

/// In the order of LaunchWork::buffers.
std::vector<DramUse> dram_use(const Speeds& speeds, const LaunchWork& work);

}  // namespace lockstep::gpu
