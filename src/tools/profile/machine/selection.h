// What NVIDIA's assembler makes of one PTX instruction, taken by itself.
#pragma once

#include "compiler/ptx/syntax.h"
#include "gpu/time/operation.h"

namespace lockstep::profile {

struct Selection {
  gpu::Operation operation = gpu::Operation::Add;
  /// Zero for what goes into another instruction, such as a negation.
  float count = 1;
};

/// An access with no state space is taken for a global one.
Selection select(const ptx::Function& function, const ptx::Instruction& instruction);

/// Of its widest type.
bool has_64_bits(const ptx::Instruction& instruction);

/// Of each lane in a load or a store.
unsigned access_bytes(const ptx::Instruction& instruction);

}  // namespace lockstep::profile
