#pragma once

namespace llvm {
class Function;
}

namespace lockstep::jit {

/// For a CPU with no mask registers, LLVM's code generator packs a gang's flags into bytes, and unpacks them at each
/// use. This gives each register of that many lanes its own comparison, and its own blend, store or part of a mask.
void split_flags(llvm::Function& entry, unsigned lanes);

}  // namespace lockstep::jit
