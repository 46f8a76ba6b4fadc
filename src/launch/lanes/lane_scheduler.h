#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "abi/block.h"
#include "abi/events.h"
#include "abi/named_barriers.h"
#include "launch/lanes/cluster_barrier.h"

namespace lockstep::launch {

/// Decides which of a block's threads run next, under the dynamic and the single schedule. Within a warp the lanes
/// that are furthest behind go first, so that they reconverge, and lanes that wait give way.
class LaneScheduler {
 public:
  explicit LaneScheduler(abi::BlockObserver* observer = nullptr) : observer_(observer) {}
  virtual ~LaneScheduler() = default;

  /// The barrier counts this block's warps already.
  void start(uint32_t threads, ClusterBarrier& cluster);

  /// A block is stuck if all its threads wait at barriers. Only another block can then free them.
  enum class Outcome { Finished, Polling, Stuck };
  /// Runs until every thread has exited, or all that can run are polling.
  Outcome run();

  /// Tells the observer that it will stay stuck.
  void report_waits();

 protected:
  struct Warp : abi::Warp {
    std::array<uint32_t, abi::kWarpSize> positions;
    /// Why each lane last stopped.
    std::array<abi::Stop, abi::kWarpSize> stops;
    uint32_t live, runnable, polling, syncing, at_barrier;
    /// The trips left before lanes in a loop give way, and the lanes that have run lately.
    uint32_t patience, ran;
    ClusterBarrier::Ticket ticket;
  };

  /// Runs `warp.mask` from `warp.position`, and reports each of those lanes to `stopped`.
  virtual void step(Warp& warp) = 0;

  static void stopped(Warp& warp, uint32_t lanes, abi::Stop stop, uint32_t position);

 private:
  static bool give_way(Warp& warp);
  void run_warp(Warp& warp);
  bool complete_syncs(Warp& warp, bool even_if_incomplete);
  bool complete_barriers();
  bool pass_cluster_barrier(Warp& warp);

  /// For each warp that passes the test, its lanes that are at a barrier.
  template <class Test>
  std::span<const uint32_t> lanes_at_barriers(const Test& test);

  abi::BlockObserver* observer_;
  ClusterBarrier* cluster_ = nullptr;
  std::array<uint32_t, abi::kWarpSize> reported_lanes_{};
  std::vector<Warp> warps_;
  /// For each barrier, the threads that arrived without waiting.
  std::array<uint32_t, abi::kBarrierIds> arrived_{};
};

}  // namespace lockstep::launch
