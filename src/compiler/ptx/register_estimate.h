#pragma once

#include <cstdint>

#include "compiler/ptx/syntax.h"

namespace lockstep::ptx {

/// A guess at the registers that NVIDIA's assembler would give each thread: the most 32-bit values that are live at
/// once in the text's own order, and a few more.
uint32_t estimate_registers(const Function& kernel);

}  // namespace lockstep::ptx
