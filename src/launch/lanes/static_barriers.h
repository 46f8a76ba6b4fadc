#pragma once

#include <array>
#include <cstdint>

#include "abi/named_barriers.h"
#include "launch/lanes/cluster_barrier.h"

namespace lockstep::launch {

/// A block's barriers under the static schedule, if its kernel has a named one.
class StaticBarriers : public abi::NamedBarriers {
 public:
  explicit StaticBarriers(ClusterBarrier& cluster) : cluster_(cluster) {}

  void start(uint32_t warps);

  /// Lets go the warps that another block has freed.
  void resume() {
    if (barriers_[abi::kClusterBarrier].waiting != 0) pass_cluster_barrier();
  }

  /// Each warp that is left waits at a barrier.
  bool is_stuck() const { return live_ != 0 && blocked == live_; }

  /// See abi::kMeetSymbol.
  static void meet(abi::NamedBarriers* barriers, uint32_t warp, abi::Meeting meeting, uint32_t id, uint32_t threads,
                   uint32_t votes);

 private:
  struct Barrier {
    /// A bit for each warp.
    uint32_t waiting = 0;
    /// In threads. The last that is expected is 0 for all.
    uint32_t arrived = 0, expected = 0;
    uint32_t votes = 0;
  };

  void exit(uint32_t warp);
  void complete_if_due(Barrier& barrier);
  void pass_cluster_barrier();

  ClusterBarrier& cluster_;
  uint32_t live_ = 0;
  /// Some warp has come here since the tables were last cleared.
  bool is_used_ = false;
  std::array<Barrier, abi::kBarrierIds> barriers_{};
  std::array<ClusterBarrier::Ticket, abi::kWarpSize> tickets_{};
};

}  // namespace lockstep::launch
