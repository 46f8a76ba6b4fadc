// What an address is, to this CPU and to this build of Linux.
#pragma once

#include <array>
#include <cstdint>

#include "abi/zones.h"

namespace lockstep {

#if defined(__aarch64__)
/// Programs mostly lie in a second half of the address space, above the quarters of abi/zones.h.
inline constexpr uint64_t kUpperHalf = uint64_t{1} << 47;
/// An access ignores these bits of its address, as a GPU's does not. They are copied into the byte below.
inline constexpr uint64_t kIgnoredBits = uint64_t{0xff} << 56;
/// Those that may hold the program's own memory, likeliest first.
inline constexpr auto kHostQuarters =
    std::to_array<uint64_t>({7ULL << 45, 5ULL << 45, 6ULL << 45, 3ULL << 45, 2ULL << 45, 0});
#else
inline constexpr uint64_t kUpperHalf = 0, kIgnoredBits = 0;
inline constexpr auto kHostQuarters = std::to_array<uint64_t>({3ULL << 45, 2ULL << 45, 0});
#endif

/// abi::fold for any address that a kernel may hold.
constexpr uint64_t fold_any(uint64_t address) {
  return abi::fold(address & ~kUpperHalf) | (address & kIgnoredBits) >> 8;
}

uint64_t page_size();

/// How many the system gives a program, up to 48. The zones need 47.
unsigned address_bits();

}  // namespace lockstep
