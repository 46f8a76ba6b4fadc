// The primitives of abi/primitives.h as LLVM calls.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "abi/primitives.h"

namespace lockstep::ir {

/// Calls the primitive, declaring it in the builder's module if need be.
llvm::CallInst* call(llvm::IRBuilderBase& builder, abi::Primitive primitive,
                     llvm::ArrayRef<llvm::Value*> arguments = {});

/// Calls Primitive::CallService with the integer arguments zero-extended and padded.
llvm::CallInst* call(llvm::IRBuilderBase& builder, abi::Service service, llvm::ArrayRef<llvm::Value*> arguments = {});

/// The primitive that the value is a call of.
std::optional<abi::Primitive> primitive_of(const llvm::Value* value);

/// An argument that the primitive's contract says is constant.
template <class T>
T constant_argument(const llvm::CallInst& call, unsigned index) {
  return static_cast<T>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue());
}

}  // namespace lockstep::ir
