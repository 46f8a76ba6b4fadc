#pragma once

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Leaves the kernel with no call of a device function. Most are inlined. Those that recurse, or whose copies would
/// be too large, become blocks of the kernel that keep their return points and live values in local memory.
void remove_calls(llvm::Function& kernel);

}  // namespace lockstep::simd
