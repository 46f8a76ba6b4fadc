#pragma once

#include <optional>
#include <vector>

#include "compiler/ptx/program.h"

namespace lockstep::profile {

/// The parameters that have a say in a kernel's branches and addresses. Two launches of one shape that agree in those
/// make the same events. Nothing if memory, a clock or a call may have a say too.
std::optional<std::vector<ptx::Parameter>> steering_parameters(const ptx::Program& program,
                                                               const ptx::KernelInterface& kernel);

}  // namespace lockstep::profile
