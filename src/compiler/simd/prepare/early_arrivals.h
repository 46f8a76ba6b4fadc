#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace lockstep::simd {

/// In `if (elected) { poll } arrive`, the poll may be waiting for the other lanes' arrival. So those arrive before the
/// branch, if that shared atomic is the next thing that they would do, and its operands and its condition are known by
/// then. Returns whether it changed the kernel, which then needs its canonical form restored.
bool let_idle_lanes_arrive_first(llvm::Function& kernel, const Divergence& divergence);

}  // namespace lockstep::simd
