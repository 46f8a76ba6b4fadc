#pragma once

#include <cstdint>

#include "generator/kernels/tree.h"

namespace lockstep::generator {

/// A random kernel that ends, and whose output is fully defined on a GPU.
Kernel generate(uint64_t seed);

}  // namespace lockstep::generator
