#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// Where each lane has a struct of its own, every field would be a gather or a scatter. Makes one quad of the plain
/// accesses of a basic block that lie within 16 bytes: of two or more loads with no write in between, or of stores that
/// fill it, with no other access in between. A load may read past the last field, so the memory must have
/// abi::kReadablePadding. Stores that fill a smaller struct in an array, such as a pixel, become one shorter vector.
/// Returns whether it changed the kernel, whose Divergence is then out of date.
bool merge_fields(const Divergence& divergence, const Options& options);

}  // namespace lockstep::simd
