// Inline PTX often names shared memory by a generic address, which a GPU takes, since its low 32 bits are the offset.
#pragma once

#include <set>

#include "compiler/ptx/syntax.h"

namespace lockstep::lift {

/// The registers that always hold a generic address of shared memory, or its low bits.
std::set<uint32_t> find_shared_pointers(const ptx::Function& function);

}  // namespace lockstep::lift
