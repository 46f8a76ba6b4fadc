#pragma once

#include <functional>

#include "gpu/model.h"
#include "tools/profile/trace/footprints.h"

namespace lockstep::profile {

struct TracedLaunch {
  const gpu::Model& model;
  const MachineCode& code;
  const Surroundings& surroundings;
  const Sample& sample;
  const SampleCounts& counts;
  const std::function<uint32_t(uint32_t site)>& line_of;
};

/// Scales the counts of the sample to the grid, and fills in the work with them.
gpu::LaunchWork whole_grid(gpu::LaunchWork work, const TracedLaunch& launch);

}  // namespace lockstep::profile
