#pragma once

#include "cli/commands.h"

namespace lockstep::cli {

/// Runs gdb with these arguments, so that its program's kernels can be stepped through. Returns its status.
int run_gdb(const Arguments& arguments, config::Overrides environment);

}  // namespace lockstep::cli
