// The instructions for matrix products.
#pragma once

#include "tools/profile/machine/selection.h"

namespace lockstep::profile {

bool is_product(const ptx::Instruction& instruction);

/// One warp's, without those that a sparse A leaves out.
unsigned multiply_adds(const ptx::Instruction& product);

Selection select_product(const ptx::Function& function, const ptx::Instruction& product);

}  // namespace lockstep::profile
