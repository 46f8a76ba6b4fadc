#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include <optional>

#include "compiler/simd/schedule/regions.h"

namespace lockstep::simd {

using InstructionSet = llvm::SmallPtrSet<const llvm::Instruction*, 32>;

/// Gangs are in step if they all come to the same barriers in the same order, since only the launch and the block's
/// index have a say in that. If they are, gives the values that may still differ between them. Needs LCSSA form.
std::optional<InstructionSet> prove_in_step(llvm::Function& function, const GangLoop& loop,
                                            llvm::ArrayRef<Suspension> suspensions);

}  // namespace lockstep::simd
