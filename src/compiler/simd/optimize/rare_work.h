#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// Where one side of a select needs a division or a root that nothing else uses, computes it only if some lane of the
/// gang takes that side. Returns whether it changed the kernel.
bool skip_rare_work(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
