#pragma once

#include "compiler/settings/options.h"
#include "compiler/simd/analysis/survey.h"
#include "compiler/simd/prepare/gangs.h"

namespace lockstep::simd {

/// The grouping of threads that should run the kernel fastest, among those that cannot change its results.
Gangs choose_gangs(llvm::Function& kernel, const Survey& survey, const abi::Variant& variant, const Options& options);

}  // namespace lockstep::simd
