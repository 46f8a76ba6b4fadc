#pragma once

#include <llvm/ADT/SmallPtrSet.h>

namespace llvm {
class DominatorTree;
class Instruction;
class Loop;
}  // namespace llvm

namespace lockstep::simd {

/// The atomic operations that cannot keep a thread in the canonical loop while all other threads stand still:
/// - A retry: a compare-and-swap that expects what it last found, where only its failure leads to another trip.
/// - A ticket: an addition of a constant that is not given back, where another trip needs the sum short of a bound.
llvm::SmallPtrSet<const llvm::Instruction*, 4> lock_free_atomics(const llvm::Loop& loop,
                                                                 const llvm::DominatorTree& dominators);

}  // namespace lockstep::simd
