#pragma once

#include <memory>

#include "abi/cluster.h"
#include "compiler/jit/code.h"
#include "launch/block_memory.h"
#include "launch/lanes/lane_scheduler.h"
#include "launch/lanes/static_barriers.h"
#include "launch/launch.h"

namespace lockstep::launch {

/// What the blocks of a cluster have in common.
struct ClusterState : abi::Cluster {
  ClusterBarrier barrier;
};

/// The state of a running block, used for one after another of a launch's blocks.
class Block {
 public:
  Block(const jit::Code& code, const ptx::KernelInterface& kernel, const Request& request, const std::byte* arguments,
        abi::LaunchObserver* observer, ClusterState* cluster = nullptr, uint32_t rank = 0);
  Block(const Block&) = delete;
  ~Block();

  /// Starts `count` blocks along x. More than one only as abi::KernelTraits allows.
  void start(const std::array<uint32_t, 3>& index, uint32_t count);

  using Outcome = LaneScheduler::Outcome;
  /// Unless it has finished, it must be run again. Needs a FaultGuard.
  Outcome run();

  /// Which of its cluster's blocks have not exited.
  void set_present(uint32_t blocks) { context_.present_blocks = blocks; }

  /// For a block that will stay stuck.
  void report_waits();

  /// A hash of all that its threads keep, under the static schedule.
  size_t state() const;

  const jit::Code& code() const { return code_; }
  const abi::BlockContext& context() const { return context_; }

 private:
  const jit::Code& code_;
  abi::KernelEntry entry_;
  const std::byte* arguments_;
  std::unique_ptr<BlockMemory> memory_;
  abi::BlockContext context_;
  uint32_t threads_, shared_bytes_;
  /// In a launch with no clusters, the cluster's barrier is the block's own.
  ClusterBarrier own_barrier_;
  ClusterBarrier& cluster_barrier_;
  StaticBarriers barriers_{cluster_barrier_};
  std::unique_ptr<abi::BlockObserver> observer_;
  /// Null under the static schedule, which is all in the compiled code.
  std::unique_ptr<LaneScheduler> scheduler_;
};

}  // namespace lockstep::launch
