#pragma once

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// A loop that clears the lowest bit of a word until none is left takes as long as its gang's fullest word. Where it
/// does nothing else but count, this counts the bits at once.
void fold_bit_counts(llvm::Function& kernel);

}  // namespace lockstep::simd
