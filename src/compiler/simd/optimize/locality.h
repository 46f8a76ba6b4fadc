// The order in which gangs go through memory. None of this changes what a thread computes.
#pragma once

#include "compiler/simd/analysis/divergence.h"
#include "compiler/simd/prepare/gangs.h"

namespace lockstep::simd {

/// In a loop that takes long strides through memory while neighbouring gangs take the parts between, such as a
/// grid-stride loop, makes gangs take turns every few trips (Kim et al., CGO 2015). Returns whether it changed the
/// kernel, which then needs its loops canonicalized.
bool interleave_loops(const Divergence& divergence, const Gangs& gangs, const Options& options);

/// Gangs take turns at it, so it is left after a few trips whatever its counter says.
bool is_interleaved(const llvm::Loop& loop);

/// Whether running one long row of many blocks before the next keeps accesses to global memory in sequence. If not,
/// as in a transpose, the blocks' own shape is the better tile.
bool prefers_long_rows(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
