#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep::toolchain {

/// Gives every floating-point add, sub and mul a rounding mode. Without one, whoever runs the PTX may fuse them.
std::string with_explicit_rounding(std::string_view ptx);

/// The first function or variable that the PTX uses and that neither it nor the device defines, as the user would name
/// it.
std::optional<std::string> find_undefined_symbol(std::string_view ptx);

}  // namespace lockstep::toolchain
