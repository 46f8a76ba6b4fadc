#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// Rewrites an index with no Layout, such as `(c * height + y) * width + x` in a loop over `c`, as what each lane has
/// before the loop plus what all lanes share. The test of whether lanes are consecutive then needs only the first part,
/// and leaves the loop. It is exact, since the arithmetic wraps. Returns whether it changed the kernel, whose
/// Divergence is then out of date.
bool split_indices(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
