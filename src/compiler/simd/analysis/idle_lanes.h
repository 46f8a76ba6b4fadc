#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// Whether the lanes that wait while that block runs could, if they went on alone, come to a `target` before a `stop`.
///
/// Each of them has parted from the running lanes at some branch, and so would take the same side of a later branch on
/// that condition, until a loop computes it anew. No lanes part where only one can be, as after `if (elected)`.
bool idle_lanes_may_reach(const Divergence& divergence, llvm::BasicBlock* running,
                          llvm::function_ref<bool(llvm::Instruction&)> target,
                          llvm::function_ref<bool(llvm::Instruction&)> stop);

}  // namespace lockstep::simd
