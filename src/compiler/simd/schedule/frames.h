#pragma once

#include <cstdint>

#include "compiler/simd/widen/gang_builder.h"

namespace lockstep::simd {

/// Moves each value that is live at the start of one of the blocks into the gang's frame, or recomputes it where that
/// is as cheap, so that a gang can stop before those blocks and be resumed there. `frame` is computed in the block that
/// dominates all the gang's code; what is defined up to there stays as it is. Returns the size of a frame.
uint32_t keep_in_frame(GangBuilder& builder, llvm::ArrayRef<llvm::BasicBlock*> resumes, llvm::Instruction* frame);

}  // namespace lockstep::simd
