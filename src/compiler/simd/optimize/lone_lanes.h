#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// A gather takes as long for one lane as for all. So once few lanes are left in a loop that is mostly gathers, or from
/// the start in one over a vertex's edges, each of them finishes it alone, in scalar code. The loop must have nothing
/// by which threads could tell that from running together, other than a race: no volatile access, fence, barrier,
/// yield, warp operation or service, no store to shared memory, and no atomic whose rounding depends on the order.
/// Returns whether it changed the kernel, whose loops then need canonicalizing.
bool finish_loops_alone(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
