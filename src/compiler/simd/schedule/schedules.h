// Each of these adds to the kernel's module an abi::KernelEntry named abi::kEntrySymbol.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "compiler/settings/options.h"
#include "compiler/simd/prepare/gangs.h"

namespace lockstep::simd {

class Divergence;

struct Scheduled {
  uint32_t frame_bytes = 0;
  /// The accesses that go lane by lane, each as "gather at file.cu:12" or the like.
  std::set<std::string> notes;
  uint32_t tally_bytes = 0;
};

/// Runs the blocks of a canonical kernel in one fixed order, with masks where lanes part, and loops over the gangs
/// between barriers. Right only where static_obstacle finds none.
Scheduled schedule_statically(llvm::Function& kernel, const Divergence& divergence, const Gangs& gangs,
                              const Options& options);

/// Runs any lanes of a warp that are at the same position, for as long as they agree and none are further behind.
/// Needs a canonical kernel whose gangs are warps.
Scheduled schedule_dynamically(llvm::Function& kernel, const Gangs& gangs, const Options& options);

/// Runs one thread as lift left it, with its calls. Needs only its local memory sized.
void schedule_singly(llvm::Function& kernel, const VectorUnit& unit);

}  // namespace lockstep::simd
