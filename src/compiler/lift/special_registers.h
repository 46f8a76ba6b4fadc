#pragma once

#include <string_view>

#include "compiler/lift/step.h"

namespace lockstep::lift {

/// A U32 or U64. The name has its `%` and any selector. Throws an Error if there is no such register.
Value read_special_register(const Step& step, std::string_view name);

}  // namespace lockstep::lift
