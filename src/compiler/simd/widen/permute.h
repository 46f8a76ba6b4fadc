#pragma once

#include "compiler/simd/widen/gang_builder.h"

namespace lockstep::simd {

/// A register of 32-bit words, each taken from the registers of `table`, as if those were one vector. With one
/// register only the low bits of an index count; with more, one beyond the table gives any word. It needs
/// VectorUnit::can_permute.
llvm::Value* permute(GangBuilder& builder, llvm::ArrayRef<llvm::Value*> table, llvm::Value* indices);

}  // namespace lockstep::simd
