#pragma once

#include "compiler/simd/prepare/gangs.h"
#include "compiler/simd/schedule/linearize.h"

namespace lockstep::simd {

/// The loop that takes each gang once through the kernel.
struct GangLoop {
  /// Follows the function's entry block.
  llvm::BasicBlock* before;
  llvm::PHINode* row;
  /// Its block is the first that a gang runs, and ends in a plain branch to the kernel's code.
  llvm::PHINode* column;
  llvm::Value* columns;
  /// Where a gang comes at the kernel's end, and where the next gang's turn begins.
  llvm::BasicBlock* end;
  llvm::BasicBlock* next;
  /// Returns, once all gangs have run.
  llvm::BasicBlock* after;
};

/// Makes gangs stop at the suspensions, and goes round them until all have ended. A region, the code from one resume
/// point to the next suspensions, gets a loop over the gangs to itself, so that LLVM hoists what they have in common.
/// Returns the size of BlockContext::frames.
uint32_t run_in_rounds(GangBuilder& builder, const GangLoop& loop, llvm::ArrayRef<Suspension> suspensions,
                       const Gangs& gangs);

}  // namespace lockstep::simd
