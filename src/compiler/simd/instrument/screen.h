#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Completes what add_screen_events began, once the kernel has no calls. One with a stack is left as a single doubt.
/// Returns the local memory that a thread then needs.
uint32_t complete_screen(llvm::Function& kernel, uint32_t frame_bytes, bool has_stack);

}  // namespace lockstep::simd
