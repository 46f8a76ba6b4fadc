#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// See abi::KernelTraits::pointer_arguments.
uint64_t find_pointer_arguments(llvm::Function& kernel);

/// Calls Service::CheckAddress before each access whose address may come from one of those words of the arguments.
void guard_pointer_arguments(llvm::Function& kernel, uint64_t words);

}  // namespace lockstep::simd
