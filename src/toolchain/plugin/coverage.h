#pragma once

namespace llvm {
class Module;
}

namespace lockstep::plugin {

/// Counts the threads that enter each of the user's functions, and that take each way out of a branch: see
/// abi/coverage.h. It must see the code as clang wrote it. The counts then survive inlining and unrolling.
void add_coverage(llvm::Module& module);

}  // namespace lockstep::plugin
