// Numbers and shapes, as reports write them.
#pragma once

#include <string>
#include <string_view>

#include "abi/dim3.h"

namespace lockstep::report {

/// "1.5M"
std::string abbreviated(double number);
/// "2.41 us"
std::string duration(double seconds);
/// "16x8"
std::string shape_of(const abi::Dim3& shape);
/// "1 call", "4 calls"
std::string counted(uint64_t count, std::string_view noun, std::string_view ending = "s");

}  // namespace lockstep::report
