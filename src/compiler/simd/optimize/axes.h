#pragma once

#include <optional>

#include "abi/block.h"
#include "compiler/settings/options.h"
#include "compiler/simd/analysis/survey.h"

namespace lockstep::simd {

/// Where it is threads that are neighbours along y that touch neighbouring memory, as when `threadIdx.x` picks a row,
/// rewrites the kernel for a block with x and y exchanged, and returns the variant with that block.
std::optional<abi::Variant> swap_axes(llvm::Function& kernel, const Survey& survey, const abi::Variant& variant,
                                      const Options& options);

}  // namespace lockstep::simd
