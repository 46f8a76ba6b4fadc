#pragma once

#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {

/// The vector of an integer quotient or remainder. Inactive lanes may hold a divisor of zero.
llvm::Value* widen_division(Widener& widener, llvm::Instruction& division);

}  // namespace lockstep::simd
