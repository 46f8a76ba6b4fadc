#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace lockstep::ptx {

template <class... Args>
[[noreturn]] void fail_at(Blame blame, uint32_t line, fmt::format_string<Args...> format, Args&&... args) {
  fail(blame, "PTX line {}: {}", line, fmt::format(format, std::forward<Args>(args)...));
}

/// Refuses a module that goes past one of module_limits.h.
inline void check_limit(uint64_t amount, uint64_t limit, uint32_t line, std::string_view what) {
  if (amount > limit) fail_at(Blame::Gap, line, "{} is over the limit of {}", what, limit);
}

}  // namespace lockstep::ptx
