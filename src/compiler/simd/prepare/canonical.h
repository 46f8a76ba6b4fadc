#pragma once

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Folds constants and merges blocks, in ways that are right for one thread among many. Needs calls removed.
void simplify(llvm::Function& kernel);

/// Puts the kernel in the form that widening reads:
/// - Instructions are scalar and carry no flags, which would be false for inactive lanes. The one exception is a
///   quad: a 16-byte load or store of `<4 x i32>` or `<2 x i64>`, next to the instructions that take it apart or
///   build it.
/// - Each access has a pointer of its own.
/// - Branches have at most two ways, and one empty block returns. A barrier is the last thing in its block.
/// - Loops are natural and in LCSSA form, each with a preheader and an empty latch.
void canonicalize(llvm::Function& kernel);

/// Restores the loops' part of that form after a change to the control flow.
void canonicalize_loops(llvm::Function& kernel);

}  // namespace lockstep::simd
