#pragma once

#include "compiler/jit/pipeline.h"

namespace lockstep::jit {

/// As `compile`, through the cache on disk.
Compiled compile_cached(const ptx::Program& program, const ptx::KernelInterface& kernel, const abi::Variant& variant,
                        const Settings& settings);

}  // namespace lockstep::jit
