#pragma once

#include <cstdint>

#include "compiler/simd/widen/gang_builder.h"

namespace lockstep::simd {

struct Frames {
  uint32_t bytes;
  /// The variables that stand in for slots, for values that are the same in all gangs.
  llvm::SmallVector<llvm::AllocaInst*> common;
};

/// Moves each value that is live at the start of one of the blocks into the gang's frame, or recomputes it where that
/// is as cheap, so that a gang can stop before those blocks and be resumed there. `frame` is computed in the block that
/// dominates all the gang's code; what is defined up to there stays as it is.
Frames keep_in_frame(GangBuilder& builder, llvm::ArrayRef<llvm::BasicBlock*> resumes, llvm::Instruction* frame,
                     llvm::function_ref<bool(const llvm::Instruction&)> is_common);

}  // namespace lockstep::simd
