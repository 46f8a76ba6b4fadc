#pragma once

#include "toolchain/nvcc/process.h"

/// Parsing the prelude is most of the work of compiling a small program, so it is kept precompiled for the
/// commonest flags: in the toolkit of a build tree, and otherwise in the cache.
namespace lockstep::toolchain {

/// Makes them all anew.
void precompile_preludes();

/// Makes those that the passes lack, side by side.
void precompile_if_common(const std::vector<Command>& passes);

/// Has each pass read that header first, and precompiles it with their preludes, side by side. It leaves alone a pass
/// for which that fails.
void precompile_header(std::string_view header, const std::vector<Command*>& passes);

/// Adds a precompiled prelude to a CUDA pass, if there is one for its flags and nothing that went into it has changed.
Command with_precompiled_prelude(Command pass);

}  // namespace lockstep::toolchain
