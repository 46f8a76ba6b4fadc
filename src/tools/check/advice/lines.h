#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string>

#include "tools/observe/locations.h"

namespace lockstep::check {

/// "the write on line 8", with the file if that is not the one of `beside`, and with no line if none is known.
inline std::string on_line(std::string_view what, const observe::Location& at, const observe::Location& beside) {
  if (at.line == 0) return fmt::format("the {}", what);
  if (at.file == beside.file) return fmt::format("the {} on line {}", what, at.line);
  return fmt::format("the {} at {}:{}", what, std::filesystem::path(at.file).filename().native(), at.line);
}

}  // namespace lockstep::check
