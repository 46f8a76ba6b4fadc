#pragma once

#include <string>
#include <string_view>

#include "toolchain/nvcc/options.h"

namespace lockstep::toolchain {

/// Declares the facts of abi/build_facts.h, and shortens clang's comments on source positions.
std::string finish_ptx(std::string_view ptx, const Options& options, bool has_imports);

}  // namespace lockstep::toolchain
