#pragma once

#include <cstdint>

#include "compiler/settings/options.h"
#include "compiler/simd/analysis/survey.h"
#include "compiler/simd/prepare/gangs.h"

namespace llvm {
class Module;
}

namespace lockstep::simd {

/// Returns the size of a thread's local memory, and checks against it the reservations that are not constant.
uint32_t size_local_memory(llvm::Module& module, uint32_t stack_bytes, bool for_debugger = false);

/// Makes local offsets, and LocalBase, relative to the local memory of the whole block, and returns the size of that.
/// Where no address escapes, the lanes' words are interleaved, so that the same index in all lanes is one vector.
uint32_t place_local_memory(llvm::Function& kernel, const Survey& survey, const Gangs& gangs, uint32_t thread_bytes,
                            const Options& options);

}  // namespace lockstep::simd
