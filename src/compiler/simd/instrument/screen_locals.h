#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Leads each access that it can trace to a local array, or to the frame, into local space, and tests its bounds and
/// scope there in place of the event. A wrong guess can only raise a doubt, since each array's addresses carry its
/// number. Leaves each Note::Declare with the array's offset and size. Needs a kernel with no calls.
void screen_locals(llvm::Function& kernel, uint32_t frame_bytes);

}  // namespace lockstep::simd
