#pragma once

#include <llvm/IR/Instructions.h>

namespace lockstep::simd {

using Calls = llvm::SmallVector<llvm::CallInst*>;

/// The function's calls of device functions, and the calls of it.
Calls calls_in(llvm::Function& function);
Calls callers_of(llvm::Function& function);

/// Makes blocks of the kernel out of all the functions that those of its calls reach, which nothing else may call. A
/// call pushes what is live and its own number just below the callee's local memory and jumps; a return reads that
/// number and jumps back.
void flatten_calls(llvm::Function& kernel, llvm::ArrayRef<llvm::CallInst*> calls);

}  // namespace lockstep::simd
