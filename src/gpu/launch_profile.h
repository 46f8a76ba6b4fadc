// What a GPU would do in one launch. The profiler counts it, and it depends on no model.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "abi/dim3.h"

namespace lockstep::gpu {

/// docs/profile.md says what each counts. Each kind of access has four in a row, as AccessCounter lists them.
inline constexpr auto kCounterNames = std::to_array<std::string_view>({
    "global_load_requests",
    "global_load_sectors",
    "global_load_ideal_sectors",
    "global_load_bytes",
    "global_store_requests",
    "global_store_sectors",
    "global_store_ideal_sectors",
    "global_store_bytes",
    "shared_load_requests",
    "shared_load_wavefronts",
    "shared_load_ideal_wavefronts",
    "shared_load_bytes",
    "shared_store_requests",
    "shared_store_wavefronts",
    "shared_store_ideal_wavefronts",
    "shared_store_bytes",
    "atomic_requests",
    "atomic_operations",
    "atomic_addresses",
    "atomic_bytes",
    "branches",
    "divergent_branches",
    "warp_instructions",
    "thread_instructions",
    "float_operations",
    "double_operations",
});

enum class AccessKind { GlobalLoad, GlobalStore, SharedLoad, SharedStore, Atomic };
inline constexpr auto kAccessKindNames =
    std::to_array<std::string_view>({"global_load", "global_store", "shared_load", "shared_store", "atomic"});

enum AccessCounter { kRequests, kActual, kIdeal, kBytes, kCountersPerAccess };

enum Counter {
  kBranches = kAccessKindNames.size() * kCountersPerAccess,
  kDivergentBranches,
  kWarpInstructions,
  kThreadInstructions,
  kFloatOperations,
  kDoubleOperations,
  kCounters,
};
static_assert(kCounters == kCounterNames.size());

struct Counters : std::array<uint64_t, kCounters> {
  uint64_t* of(AccessKind kind) { return data() + static_cast<size_t>(kind) * kCountersPerAccess; }
  const uint64_t* of(AccessKind kind) const { return data() + static_cast<size_t>(kind) * kCountersPerAccess; }

  Counters& operator+=(const Counters& other) {
    for (size_t index = 0; index < size(); ++index) (*this)[index] += other[index];
    return *this;
  }
};

struct LaunchShape {
  abi::Dim3 grid, block;
  uint32_t dynamic_shared_bytes = 0;
  /// Those that touched no global memory.
  uint64_t idle_threads = 0;
  /// Counts are scaled from these blocks to the grid.
  uint64_t profiled_blocks = 0;
  /// In blocks.
  abi::Dim3 cluster = {};

  uint64_t threads() const { return grid.volume() * block.volume(); }
  bool sampled() const { return profiled_blocks != grid.volume(); }
};

struct LaunchProfile : LaunchShape {
  Counters counters{};
};

}  // namespace lockstep::gpu
