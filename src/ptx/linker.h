#pragma once

#include <span>
#include <string>

namespace lockstep::ptx {

/// Joins modules into one. Where a module defines a name that another has a better claim to, as with two `static`
/// functions, its own is renamed by linked_name(). Throws an Error if a module is malformed.
std::string link(std::span<const std::string> modules);

inline std::string linked_name(std::string_view name, size_t module) {
  return std::string(name) + "$in$" + std::to_string(module);
}

}  // namespace lockstep::ptx
