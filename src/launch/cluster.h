#pragma once

#include <deque>
#include <memory>

#include "launch/block.h"

namespace lockstep::launch {

/// The blocks of a running cluster, which take turns on one core. It is used for one after another of a launch's.
class Cluster {
 public:
  Cluster(const jit::Code& code, const ptx::KernelInterface& kernel, const Request& request, const std::byte* arguments,
          abi::LaunchObserver* observer);
  Cluster(const Cluster&) = delete;
  ~Cluster();

  /// Of the block that has that rank, in the cluster whose first block is there.
  static std::array<uint32_t, 3> index_of(const abi::Dim3& size, const std::array<uint32_t, 3>& first, uint32_t rank);

  void start(const std::array<uint32_t, 3>& first);

  /// These are as Block's, but a cluster that is stuck will stay so.
  Block::Outcome run();
  void report_waits();
  size_t state() const;
  const jit::Code& code() const { return blocks_.front().code(); }

 private:
  /// Its shared part is the window.
  std::unique_ptr<BlockMemory> memory_;
  ClusterState common_;
  std::deque<Block> blocks_;
  uint32_t warps_;
  /// A bit for each block that has not exited.
  uint32_t present_ = 0;
};

}  // namespace lockstep::launch
