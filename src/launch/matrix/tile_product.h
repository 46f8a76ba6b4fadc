#pragma once

#include "abi/matrix.h"

namespace lockstep::launch {

inline constexpr unsigned kMostDepth = 4;

/// Adds A * B to the sums. All are dense, aligned as a Tile is, and in its order. Doubles round as the CPU is set to.
/// There is one for each of platform/vector_versions.h.
template <unsigned kVersion>
void multiply_tiles(abi::Product product, const abi::Fragment* a, const abi::Fragment* b, abi::Fragment* sums);

}  // namespace lockstep::launch
