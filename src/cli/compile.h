// What nvcc and ptxas both print, in the words of NVIDIA's tools, which scripts look for.
#pragma once

#include <string_view>

#include "compiler/ptx/program.h"

namespace lockstep::cli {

void print_tool_version(std::string_view tool);

/// Each kernel's stack, registers and shared memory, on stderr.
void print_resources(const ptx::Program& program);

}  // namespace lockstep::cli
