// What one warp's access costs a GPU's memory system. The rules are measured on an H100.
#pragma once

#include <cstdint>
#include <span>

#include "abi/dim3.h"

namespace lockstep::gpu {

inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kBanks = 32, kBankBytes = 4;

struct Request {
  std::span<const uint64_t, abi::kWarpSize> addresses;
  /// At least one.
  uint32_t lanes;
  /// A power of two, to which the addresses are aligned.
  unsigned bytes;
};

struct Cost {
  unsigned actual;
  /// For the same bytes in their best arrangement.
  unsigned ideal;
};

Cost sectors(const Request& request);
Cost wavefronts(const Request& request, bool is_load);

/// How many different addresses the lanes have.
unsigned distinct_addresses(const Request& request);

}  // namespace lockstep::gpu
