#pragma once

#include <string>
#include <string_view>

namespace lockstep::ir {

/// A function's name for a message: as the source spells it, but without template arguments that would fill a screen.
std::string readable_name(std::string_view symbol);

}  // namespace lockstep::ir
