#pragma once

#include <span>

#include "compiler/jit/code.h"

namespace lockstep::launch {

/// The functions that compiled kernels call.
std::span<const jit::HostFunction> host_functions();

}  // namespace lockstep::launch
