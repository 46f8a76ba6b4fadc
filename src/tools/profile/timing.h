// Where a kernel's time would go, and what the model says that each change would save.
#pragma once

#include <span>

#include "tools/profile/records.h"

namespace lockstep::profile {

/// By the line's number in KernelLines.
std::map<uint32_t, double> seconds_by_line(std::span<const LaunchRecord* const> launches);

/// Fills in the kernel's time, shapes and savings from all its launches.
void describe_timing(Records& run, const KernelRecord& kernel, std::span<const LaunchRecord* const> launches,
                     records::Kernel& described);

}  // namespace lockstep::profile
