#pragma once

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>

namespace lockstep::plugin {

/// The text of an `asm` statement, or nothing for any other value.
inline llvm::StringRef inline_ptx(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call && call->isInlineAsm() ? llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString() : "";
}

}  // namespace lockstep::plugin
