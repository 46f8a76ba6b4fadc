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

/// Whether threads that are neighbours along x touch neighbouring global memory in one access, and those along y in
/// another, as in a transpose. A gang then does best to take a square of the block.
bool runs_along_both_axes(llvm::Function& kernel);

/// Whether a loop walks along rows that x picks and y does not, as in a product with a transposed matrix. A gang that
/// is narrow along x then has few rows to transpose.
bool walks_rows_of_x(llvm::Function& kernel);

}  // namespace lockstep::simd
