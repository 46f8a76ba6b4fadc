#pragma once

#include "compiler/lift/value.h"

namespace lockstep::lift {

/// One element of an E4M3x2 or an E5M2x2, as an F32.
Value from_byte_float(Type pair_type, Value byte);

}  // namespace lockstep::lift
