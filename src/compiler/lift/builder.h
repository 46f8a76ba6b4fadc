#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "abi/events.h"
#include "compiler/ptx/types.h"

namespace lockstep::lift {

/// Simplifies as it builds, so an instruction's general formula shrinks to fit its constant operands.
class Builder : public llvm::IRBuilder<llvm::InstSimplifyFolder> {
 public:
  explicit Builder(const llvm::Module& module)
      : IRBuilder(module.getContext(), llvm::InstSimplifyFolder(module.getDataLayout())) {}

  /// Floating-point formats other than f32 and f64 are held as integers.
  llvm::Type* type_for(ptx::Type type) {
    if (type == ptx::Type::F32) return getFloatTy();
    if (type == ptx::Type::F64) return getDoubleTy();
    return getIntNTy(bits_of(type));
  }

  llvm::BasicBlock* create_block() { return llvm::BasicBlock::Create(Context, "", BB->getParent()); }

  /// Continues in the block, which moves after the current one so that the IR keeps the order of the PTX.
  void continue_in(llvm::BasicBlock* block) {
    block->moveAfter(BB);
    SetInsertPoint(block);
  }

  abi::Observation observation = abi::Observation::None;
  /// See abi::Event::site.
  uint32_t site = 0;
};

}  // namespace lockstep::lift
