#pragma once

namespace llvm {
class Function;
}

namespace lockstep::tests {

/// Puts a kernel that was written by hand in the form that lift gives: see compiler/lift/lift.h and README.md.
void expand_shorthand(llvm::Function& kernel);

}  // namespace lockstep::tests
