#pragma once

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

namespace lockstep::lift {

inline bool is_allowed_type(const llvm::Instruction& instruction) {
  const llvm::Type* type = instruction.getType();
  if (type->isIntegerTy()) return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  if (type->isHalfTy()) return llvm::isa<llvm::BitCastInst, llvm::FPTruncInst>(instruction);
  if (type->isVectorTy()) return llvm::isa<llvm::LoadInst, llvm::InsertElementInst>(instruction);
  if (type->isStructTy()) return llvm::isa<llvm::CallInst, llvm::InsertValueInst>(instruction);
  if (type->isPointerTy()) return llvm::isa<llvm::IntToPtrInst, llvm::AllocaInst>(instruction);
  return type->isVoidTy() || type->isFloatTy() || type->isDoubleTy();
}

inline bool keeps_contract(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return is_allowed_type(instruction) && !instruction.hasPoisonGeneratingFlags() &&
         llvm::none_of(instruction.operand_values(), llvm::IsaPred<llvm::UndefValue, llvm::ConstantExpr>) &&
         (!call || call->getCalledFunction()) &&
         (!llvm::isa<llvm::AllocaInst>(instruction) || instruction.getParent()->isEntryBlock()) &&
         (instruction.getDebugLoc() || !instruction.getFunction()->getSubprogram());
}

/// What LLVM's verifier, or the form that lift.h promises, finds wrong with the module. Empty if nothing.
inline std::string contract_violations(const llvm::Module& module) {
  std::string report;
  llvm::raw_string_ostream stream(report);
  llvm::verifyModule(module, &stream);
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!keeps_contract(instruction)) stream << "not allowed:" << instruction << "\n";
    }
  }
  return report;
}

}  // namespace lockstep::lift
