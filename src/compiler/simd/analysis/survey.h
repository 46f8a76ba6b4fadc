#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// What a kernel with no calls does that bears on how its threads may be grouped.
struct Survey {
  /// Its results depend on which threads form a warp, or it prints in their order.
  bool needs_warps = false;
  /// Its threads share memory or meet at barriers.
  bool needs_blocks = false;
  bool has_barriers = false;
  bool has_loops = false;
  /// It has a loop that reads what other threads write.
  bool may_poll = false;
  bool has_local_atomics = false;
  bool local_address_escapes = false;
  bool calls_services = false;
  /// Calls were made into jumps. The pass that sizes local memory knows this.
  bool has_stack = false;
  uint32_t instructions = 0;
};

Survey survey(llvm::Function& kernel);

}  // namespace lockstep::simd
