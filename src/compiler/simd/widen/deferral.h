// See abi/deferred_atomics.h.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include "compiler/simd/analysis/block_order.h"
#include "compiler/simd/widen/gang_builder.h"

namespace lockstep::simd {

/// The global atomic operations whose results are unused, and after which a thread does nothing that bears on another.
/// There are none if threads poll or fence, or if one that has waited for others to exit could look at the result.
llvm::SmallPtrSet<const llvm::Instruction*, 4> deferrable_atomics(llvm::Function& kernel, const BlockOrder& order,
                                                                  const Options& options);

/// Hands the operation to the host for those lanes. The address and the operand are vectors, or the same for all.
void defer_atomic(GangBuilder& builder, llvm::Instruction& atomic, llvm::Value* lanes, llvm::Value* address,
                  llvm::Value* operand);

}  // namespace lockstep::simd
