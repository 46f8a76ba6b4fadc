#pragma once

#include "toolchain/nvcc/process.h"

namespace lockstep::toolchain {

/// Build files take the host compiler for gcc. This removes the flags that clang refuses, and returns them. Flags for
/// link-time optimisation go too, unreported, since gcc could not link such objects.
Command remove_gccs_flags(Command& host_flags);

}  // namespace lockstep::toolchain
