// What a volatile or relaxed access needs on a CPU with VectorUnit::is_weakly_ordered.
//
// PTX promises little of these. But a GPU issues a thread's accesses in order and does not guess past a branch, so
// programs get away with polling a flag and then reading its data, with no fence. CUB also counts on 16 bytes moving as
// one.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "abi/memory.h"

namespace lockstep::simd {

inline bool needs_order(const llvm::Instruction& access, abi::Space space) {
  return access.isVolatile() && !abi::uses_offsets(space);
}

/// Between these, a store releases and a load acquires.
void fence_before(llvm::IRBuilderBase& builder, const llvm::Instruction& access);
void fence_after(llvm::IRBuilderBase& builder, const llvm::Instruction& access);

inline bool is_16_bytes(const llvm::Type* type) { return type->getPrimitiveSizeInBits() == 128; }

/// Of 16 aligned bytes, in one piece.
llvm::Value* load_whole(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* pointer);
void store_whole(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* pointer);

}  // namespace lockstep::simd
