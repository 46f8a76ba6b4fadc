// Barriers for part of a block, or for its cluster. A warp counts in full once all its remaining threads are there.
#pragma once

#include <array>
#include <cstdint>

#include "abi/dim3.h"

namespace lockstep::abi {

/// The ids of Primitive::Barrier and Primitive::BarrierArrive. The program's own come first, then one for each
/// warpgroup.
inline constexpr uint32_t kBarrierIds = 32, kFirstWarpgroupBarrier = 16;

/// Every warp of the cluster that has not exited comes to this one, whatever the number of threads says, which must not
/// be 0. Only BarrierArrive counts there. Barrier waits for the phase in which the warp last arrived, if any.
inline constexpr uint32_t kClusterBarrier = kBarrierIds - 1;

/// Under the static schedule, the host keeps all barriers of a kernel that has such a one. This is what the kernel
/// reads.
class NamedBarriers {
 public:
  /// A bit for each warp that must not go on yet.
  uint32_t blocked = 0;
  /// For each warp, the result of the barrier that it last waited at.
  std::array<uint32_t, kWarpSize> votes{};
};

enum class Meeting : uint32_t { Arrive, Wait, Exit };

/// void (NamedBarriers*, uint32_t warp, Meeting, uint32_t id, uint32_t threads, uint32_t votes)
inline constexpr const char* kMeetSymbol = "lockstep_meet";

}  // namespace lockstep::abi
