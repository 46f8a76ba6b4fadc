#pragma once

#include <string_view>

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace lockstep::ir {

/// Runs LLVM's function passes, named as for `opt -passes=`.
void run_passes(llvm::Function& function, std::string_view passes, llvm::TargetMachine* machine = nullptr);

}  // namespace lockstep::ir
