#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Gives each value that may be undefined one flag, which is set whenever track_undefined_bits would set a bit. A
/// flagged value raises a doubt if it is used or leaves its thread. A screen doubts each load of undefined shared or
/// global memory, so flags start only at variables and shuffles. Local memory keeps them in a twin that follows the
/// frame. Leaves no note.
void screen_taints(llvm::Function& kernel, uint32_t frame_bytes);

}  // namespace lockstep::simd
