#pragma once

#include "toolchain/nvcc/process.h"

/// The commands of `lockstep`. The arguments are the words after the name. Each throws if it fails.
namespace lockstep::cli {

using Arguments = toolchain::Command;

/// Thrown to end with that status, once all has been said.
struct Exit {
  int status;
};

void check(const Arguments& arguments);
void cache(const Arguments& arguments);
void compare(const Arguments& arguments);
void debug(const Arguments& arguments);
void occupancy(const Arguments& arguments);
void profile(const Arguments& arguments);
void nvcc(const Arguments& arguments);
void python(const Arguments& arguments);
void run(const Arguments& arguments);
void info();
void env();

}  // namespace lockstep::cli
