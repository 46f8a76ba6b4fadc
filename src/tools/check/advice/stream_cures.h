#pragma once

#include <string>

#include "tools/check/advice/race_cures.h"

namespace lockstep::check {

/// For a race between the work of two streams or of two nodes of a graph, or between such work and the host. The
/// locations are those of the accesses.
std::string cure_between_tasks(const Party& a, const Party& b, const observe::Location& at_a,
                               const observe::Location& at_b, callers::HostStacks& stacks);

}  // namespace lockstep::check
