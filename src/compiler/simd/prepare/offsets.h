#pragma once

#include "compiler/settings/options.h"

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// PTX computes shared and local addresses in 64 bits, of which only the low 32 count. Computes just those, so that an
/// index that is extended on the way keeps its pattern, and a vector of offsets is half as long.
void narrow_offsets(llvm::Function& kernel, const Options& options);

}  // namespace lockstep::simd
