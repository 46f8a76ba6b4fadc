// The code for what optimize/deferral.h plans.
#pragma once

#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {

/// Hands the operation to the host for those lanes. The address and the operand are vectors, or the same for all.
void defer_atomic(GangBuilder& builder, llvm::Instruction& atomic, llvm::Value* lanes, llvm::Value* address,
                  llvm::Value* operand);

/// Has the host carry out what it has put off, if the access may meet any of that.
void settle_before(Widener& widener, const Access& access);

}  // namespace lockstep::simd
