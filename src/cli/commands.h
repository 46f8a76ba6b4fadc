#pragma once

#include "toolchain/process.h"

/// Each command takes the words after its name, and throws if it fails.
namespace lockstep::cli {

using Arguments = toolchain::Command;

void nvcc(const Arguments& arguments);
void run(const Arguments& arguments);

/// The environment variables that Lockstep reads, for --help.
extern const char* const kVariablesHelp;

}  // namespace lockstep::cli
