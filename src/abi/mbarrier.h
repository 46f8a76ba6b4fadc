// The word of an mbarrier: its phase in the lowest bit, then three counts. The bytes to come may be negative.
#pragma once

#include <cstdint>

namespace lockstep::abi::mbarrier {

inline constexpr unsigned kCountBits = 20, kExpectedShift = 1, kPendingShift = 21, kBytesShift = 42;
inline constexpr uint32_t kMaxCount = (1U << kCountBits) - 1;

}  // namespace lockstep::abi::mbarrier
