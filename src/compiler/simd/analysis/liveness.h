#pragma once

#include <llvm/ADT/SmallPtrSet.h>

namespace llvm {
class BasicBlock;
class Instruction;
}  // namespace llvm

namespace lockstep::simd {

using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 8>;

/// The blocks at whose start the value is still needed. A phi uses its input at the end of the block it comes from.
BlockSet live_in_blocks(const llvm::Instruction& value);

}  // namespace lockstep::simd
