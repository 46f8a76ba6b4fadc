// NVRTC's options, which are not quite nvcc's.
#pragma once

#include <span>
#include <string>

#include "toolchain/nvcc/process.h"

namespace lockstep::nvrtc {

struct Options {
  toolchain::Command nvcc_flags;
  /// Directives that go before the source.
  std::string macros, pre_includes;
  bool default_device = false;
  /// The architecture is a real one, such as sm_90, and not a virtual one.
  bool wants_cubin = false;
};

/// Throws an Error that names an option which NVRTC would refuse.
Options parse_options(std::span<const char* const> words);

/// The numbers of those that -arch takes, in order.
std::vector<int> architectures();

}  // namespace lockstep::nvrtc
