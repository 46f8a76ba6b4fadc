#pragma once

#include "toolchain/nvcc/process.h"

/// Parsing the prelude is most of the work of compiling a small program, so the toolkit keeps it precompiled for the
/// commonest flags.
namespace lockstep::toolchain {

/// Writes the precompiled preludes into the toolkit.
void precompile_preludes();

/// Adds a precompiled prelude to a CUDA pass, if there is one for its flags and nothing that went into it has changed.
Command with_precompiled_prelude(Command pass);

}  // namespace lockstep::toolchain
