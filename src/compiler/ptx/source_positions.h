#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/ptx/syntax.h"

namespace lockstep::ptx {

struct SourcePosition {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// The source of one of the function's locations, followed by each call that it is inlined at, outermost last.
/// Empty if the location is kNone or its file is unknown.
std::vector<SourcePosition> source_positions(const Module& module, const Function& function, uint32_t location);

}  // namespace lockstep::ptx
