// The math library's routines. Ours suit a CPU, so their instructions say little of what NVIDIA's cost.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/ptx/syntax.h"

namespace lockstep::profile {

/// See abi/routines.h.
struct Routine {
  std::string_view name;
  uint32_t multiply_adds;
};

/// The outermost that the instruction is part of.
std::optional<Routine> routine_of(const ptx::Module& module, const ptx::Function& function,
                                  const ptx::Instruction& instruction);

}  // namespace lockstep::profile
