#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "abi/block.h"

namespace lockstep::launch {

/// Decides which of a block's threads run next, under the dynamic and the single schedule. Within a warp the lanes
/// that are furthest behind go first, so that they reconverge, and lanes that wait give way.
class LaneScheduler {
 public:
  virtual ~LaneScheduler() = default;

  void start(uint32_t threads);

  enum class Outcome { Finished, Polling, Deadlock };
  /// Runs until every thread has exited, or all that can run are polling.
  Outcome run();

 protected:
  struct Warp : abi::Warp {
    std::array<uint32_t, abi::kWarpSize> positions;
    /// What each lane that is not runnable waits at.
    std::array<abi::Stop, abi::kWarpSize> stops;
    uint32_t live, runnable, polling, syncing, at_barrier;
    uint32_t patience;
  };

  /// Runs `warp.mask` from `warp.position`, and reports each of those lanes to `stopped`.
  virtual void step(Warp& warp) = 0;

  static void stopped(Warp& warp, uint32_t lanes, abi::Stop stop, uint32_t position);

 private:
  void run_warp(Warp& warp);
  static bool complete_syncs(Warp& warp, bool even_if_incomplete);
  bool complete_barriers();

  std::vector<Warp> warps_;
  /// For each barrier, the threads that arrived without waiting.
  std::array<uint32_t, 16> arrived_{};
};

}  // namespace lockstep::launch
