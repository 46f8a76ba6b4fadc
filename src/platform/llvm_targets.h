// For code that links with LLVM, which the rest of this folder does not.
#pragma once

#include <llvm/Support/TargetSelect.h>

#include <mutex>

#include "platform/cpu.h"

namespace lockstep {

/// Readies LLVM's code generator for that kind of CPU, once.
inline void initialize_llvm_target(Isa isa) {
  static std::once_flag x86, arm;
  if (isa == Isa::Neon || isa == Isa::NeonLse) {
    std::call_once(arm, [] {
      LLVMInitializeAArch64TargetInfo();
      LLVMInitializeAArch64Target();
      LLVMInitializeAArch64TargetMC();
      LLVMInitializeAArch64AsmPrinter();
    });
  } else {
    std::call_once(x86, [] {
      LLVMInitializeX86TargetInfo();
      LLVMInitializeX86Target();
      LLVMInitializeX86TargetMC();
      LLVMInitializeX86AsmPrinter();
    });
  }
}

}  // namespace lockstep
