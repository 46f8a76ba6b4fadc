#pragma once

#include <functional>
#include <string>

#include "generator/kernels/tree.h"

namespace lockstep::generator {

/// Says whether a case's file still shows the failure.
using StillFails = std::function<bool(const std::string& ptx)>;

/// Makes the kernel and its grid smaller until no single edit keeps the failure. Each candidate is as free of races
/// and undefined results as the original.
Kernel shrink(Kernel kernel, const StillFails& still_fails);

}  // namespace lockstep::generator
