#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// Rewrites a loop variable that starts with a Layout and grows by uniform steps as its start plus a uniform count, so
/// that it keeps the layout. Returns whether it changed the kernel, whose Divergence is then out of date.
bool split_inductions(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
