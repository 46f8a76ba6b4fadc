#pragma once

#include "compiler/lift/step.h"

namespace lockstep::lift {

/// Compares as the instruction's `.lt`, `.equ` or the like says.
Value compare(const Step& step, Value a, Value b);

}  // namespace lockstep::lift
