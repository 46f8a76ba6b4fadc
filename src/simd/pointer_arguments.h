#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// See abi::KernelTraits::pointer_arguments. Moving such arguments by one large constant changes nothing but the
/// addresses that the kernel touches.
uint64_t find_pointer_arguments(llvm::Function& kernel);

}  // namespace lockstep::simd
