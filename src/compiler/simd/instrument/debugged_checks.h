#pragma once

namespace llvm {
class Module;
}

namespace lockstep::simd {

/// Tracks undefined bits and marks waits for the single schedule, in a way that keeps the lines and variables that gdb
/// shows. Calls that cannot be inlined stay, and their arguments and results count as defined.
void prepare_checks_for_debugger(llvm::Module& module);

}  // namespace lockstep::simd
