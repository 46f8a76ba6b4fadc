#pragma once

#include <llvm/IR/PatternMatch.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {

/// Even where the warp only arrives, its lanes wait for each other.
inline bool is_barrier(const llvm::Instruction& instruction) {
  return is(&instruction, Primitive::Barrier) || is(&instruction, Primitive::BarrierArrive);
}

/// It may not be for just the whole block: see abi/named_barriers.h.
inline bool is_named_barrier(const llvm::Instruction& instruction) {
  using namespace llvm::PatternMatch;
  return is(&instruction, Primitive::BarrierArrive) ||
         (is(&instruction, Primitive::Barrier) && !match(instruction.getOperand(1), m_Zero()));
}

}  // namespace lockstep::simd
