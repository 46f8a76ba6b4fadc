// What nvcc does for libNVVM.
#pragma once

#include "toolchain/nvcc/process.h"

namespace lockstep::toolchain {

/// Comes first on the command line that libNVVM writes. Then come the folder of its modules, and nvcc's flags.
inline constexpr const char* kNvvmFlag = "-nvvm";

/// With -E in place of -ptx, it only verifies them.
void compile_nvvm(const Command& arguments);

}  // namespace lockstep::toolchain
