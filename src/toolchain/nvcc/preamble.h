// PyTorch's headers take half a minute to parse, where a kernel takes a second, so they are precompiled too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/nvcc/process.h"

namespace lockstep::toolchain {

/// The one of them that may be read first, in place of where the source includes it. Empty if anything but comments and
/// the system's headers comes before it.
std::string_view heavy_header_of(std::string_view text);

/// Gives the passes that header of a source, precompiled, if it has one.
void precompile_heavy_header(const std::string& source, const std::vector<Command*>& passes);

}  // namespace lockstep::toolchain
