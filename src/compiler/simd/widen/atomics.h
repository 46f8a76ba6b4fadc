// One thread's atomic operations as host code. Those that loop need a builder at the end of an open block.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep::simd {

/// The values that an `atomicrmw` or an atomic primitive brings to memory.
llvm::SmallVector<llvm::Value*, 2> atomic_operands(llvm::Instruction& atomic);

/// What the operation leaves in memory where it finds `old`.
llvm::Value* atomic_result(llvm::IRBuilderBase& builder, llvm::Instruction& atomic, llvm::Value* old,
                           llvm::ArrayRef<llvm::Value*> operands);

/// Performs the operation on a host pointer, and returns the old value.
llvm::Value* emit_atomic(llvm::IRBuilderBase& builder, llvm::Instruction& atomic, llvm::Value* pointer,
                         llvm::ArrayRef<llvm::Value*> operands);

/// Replaces the value in memory by `update` of it, atomically, and returns the old value.
llvm::Value* swap_until_done(llvm::IRBuilderBase& builder, llvm::Value* pointer, llvm::Type* type,
                             llvm::function_ref<llvm::Value*(llvm::Value*)> update);

}  // namespace lockstep::simd
