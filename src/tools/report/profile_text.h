#pragma once

#include "tools/records/profile.h"
#include "tools/report/terminal.h"

namespace lockstep::report {

/// What `lockstep profile` prints: the times, the costliest lines, the advice, and then the counts.
std::string describe_profile(const records::ProfileReport& profile, Sources& sources);

/// As in "bound by DRAM".
std::string_view words_for(gpu::Bound bound);

}  // namespace lockstep::report
