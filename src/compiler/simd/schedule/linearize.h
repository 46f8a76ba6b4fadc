#pragma once

#include <vector>

#include "compiler/simd/prepare/gangs.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {

/// A place where a gang lets the others run: `from` ends in a plain branch to `resume`.
struct Suspension {
  abi::Stop stop;
  llvm::BasicBlock* from;
  llvm::BasicBlock* resume;
  /// It is a barrier whose count is used.
  bool votes = false;
};

/// Emits one gang's run through the kernel, from the builder's position to a branch to `end`.
/// Masks and phis become variables, which are left for LLVM to promote.
std::vector<Suspension> linearize(Widener& widener, const Divergence& divergence, const Gangs& gangs,
                                  llvm::BasicBlock* end);

}  // namespace lockstep::simd
