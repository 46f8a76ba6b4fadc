#pragma once

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Makes each access to one of a thread's own short vectors an integer access or a quad (see `canonicalize`), and
/// computes their elements as scalars. What it replaces is left for dead-code elimination.
void scalarize_vectors(llvm::Function& kernel);

}  // namespace lockstep::simd
