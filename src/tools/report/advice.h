// What to change, judged by the time that it would save.
#pragma once

#include "gpu/model.h"
#include "tools/records/profile.h"

namespace lockstep::report {

/// The largest saving comes first.
std::vector<records::Waste> find_waste(const records::Profile& profile, const gpu::Model& model);

/// Where a kernel was launched with several shapes for the same work, lets each know of the fastest of those.
void compare_shapes(records::Kernel& kernel);

}  // namespace lockstep::report
