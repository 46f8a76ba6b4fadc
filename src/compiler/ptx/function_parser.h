#pragma once

#include "compiler/ptx/declarations.h"

namespace lockstep::ptx {

/// Parses a declaration or definition from after `.entry` or `.func`, and adds it to the module.
void parse_function(ParserState& state, bool is_kernel, Linkage linkage);

}  // namespace lockstep::ptx
