#pragma once

#include "simd/gangs.h"
#include "simd/options.h"
#include "simd/survey.h"

namespace lockstep::simd {

/// The grouping of threads that should run the kernel fastest, among those that cannot change its results.
Gangs choose_gangs(llvm::Function& kernel, const Survey& survey, const abi::Variant& variant, const Options& options);

}  // namespace lockstep::simd
