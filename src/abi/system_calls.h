#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "abi/condition.h"
#include "abi/marks.h"

namespace lockstep::abi {

/// A function that PTX declares and the device defines, so that no link need find it.
inline bool is_system_call(std::string_view name) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"vprintf", "malloc", "free", "__assertfail", kSetConditionalSymbol});
  return name.starts_with(kMarkPrefix) || std::ranges::count(kNames, name) != 0;
}

}  // namespace lockstep::abi
