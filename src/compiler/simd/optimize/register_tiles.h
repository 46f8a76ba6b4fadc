#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// A GPU thread may update a hundred sums side by side, which a CPU would spill at every step. Where it saves spills,
/// reorders straight-line code to finish a few results at a time. Shapes and blocks stay as they are.
void tile_for_registers(const Divergence& divergence, const Options& options);

/// Unrolls the short loops that carry such sums, so that they become straight-line code. Returns whether the kernel
/// may have changed.
bool unroll_for_tiles(llvm::Function& kernel, const Options& options);

}  // namespace lockstep::simd
