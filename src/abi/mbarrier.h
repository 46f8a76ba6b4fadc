// The word of an mbarrier: its phase in the lowest bit, then three counts. The bytes to come may be negative.
#pragma once

#include <array>
#include <cstdint>

namespace lockstep::abi::mbarrier {

inline constexpr unsigned kCountBits = 20, kExpectedShift = 1, kPendingShift = 21, kBytesShift = 42;
inline constexpr uint32_t kMaxCount = (1U << kCountBits) - 1;
/// Set once more have arrived than were pending.
inline constexpr uint64_t kOverdrawn = uint64_t{1} << (kPendingShift + kCountBits);

/// What ends a kernel, as the second argument of Service::Trap. A GPU survives the last, but hangs or races.
enum class Misuse : uint32_t { None, TooManyArrivals, BytesOutOfRange, TooManyBytes };

struct Account {
  const char *what, *advice;
};

inline constexpr auto kMisuses = std::to_array<Account>({
    {nullptr, nullptr},
    {"more arrivals at an mbarrier than its phase has room for",
     "its count must be the number of arrivals in each phase, and it must be initialised before the first"},
    {"transaction count out of range", "an mbarrier can wait for at most 1,048,575 bytes"},
    {"more bytes for an mbarrier than it expects",
     "expect_tx must name the bytes of all the phase's copies, including what they fill beyond a tensor's edge"},
});

}  // namespace lockstep::abi::mbarrier
