#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// A load whose lanes choose among a few regular addresses, as at the rim of a tile, would be a gather. Makes a load
/// for each alternative instead. The choice is a select, a clamp of an index into shared memory, or a phi just before
/// the load with no write in between. Returns whether it changed the kernel, whose loops then need canonicalizing.
bool split_choices(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
