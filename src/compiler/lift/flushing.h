#pragma once

#include <string_view>

#include "compiler/ptx/program.h"

namespace lockstep::lift {

/// Whether the kernel has `.ftz` products, and gives the same results if the CPU flushes all subnormal numbers, as
/// under --use_fast_math. Flushing by hand costs a dozen instructions for each multiply-add.
bool suits_flushing_cpu(const ptx::Program& program, std::string_view kernel);

}  // namespace lockstep::lift
