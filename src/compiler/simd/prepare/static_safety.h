#pragma once

#include <optional>
#include <string>

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// Threads that leave the kernel count as arrived at the block's barriers and the warp's, so what they do on their way
/// out must come first. Where lanes part and only some go on to a barrier or a wait, gives the others their own copy of
/// the rest of the kernel, placed to run at once. Returns whether it changed the kernel, which then needs its loops
/// canonicalized.
bool run_exits_first(llvm::Function& kernel, const Divergence& divergence);

/// Why the kernel's blocks cannot run in one fixed order, if so: some lanes may wait for others of their gang.
std::optional<std::string> static_obstacle(llvm::Function& kernel, const Divergence& divergence);

}  // namespace lockstep::simd
