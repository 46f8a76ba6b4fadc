#pragma once

#include <string_view>

namespace lockstep::abi {

/// How a block's threads share a core. docs/architecture.md describes each.
enum class Schedule { Static, Dynamic, Single };

constexpr std::string_view name_of(Schedule schedule) {
  switch (schedule) {
    case Schedule::Static: return "static";
    case Schedule::Dynamic: return "dynamic";
    case Schedule::Single: break;
  }
  return "single";
}

}  // namespace lockstep::abi
