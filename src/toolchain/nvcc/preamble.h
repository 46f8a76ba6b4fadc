// PyTorch's headers take half a minute to parse, where a kernel takes a second, so they are precompiled too.
#pragma once

#include <string>
#include <vector>

#include "toolchain/nvcc/process.h"

namespace lockstep::toolchain {

/// Gives the passes the one that a source begins with, precompiled, if there is any.
void precompile_heavy_header(const std::string& source, const std::vector<Command*>& passes);

}  // namespace lockstep::toolchain
