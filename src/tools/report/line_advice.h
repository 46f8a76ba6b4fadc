#pragma once

#include "tools/records/profile.h"

namespace lockstep::report {

/// What the kernel's lines waste, with what curing each would save. The caller decides which of them matter.
std::vector<records::Waste> judge_lines(const records::Kernel& kernel);

}  // namespace lockstep::report
