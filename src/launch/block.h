#pragma once

#include <memory>

#include "compiler/jit/code.h"
#include "launch/block_memory.h"
#include "launch/lanes/lane_scheduler.h"
#include "launch/launch.h"

namespace lockstep::launch {

/// The state of a running block, used for one after another of a launch's blocks.
class Block {
 public:
  Block(const jit::Code& code, const ptx::KernelInterface& kernel, const Request& request, const std::byte* arguments,
        abi::LaunchObserver* observer);
  Block(const Block&) = delete;
  ~Block();

  /// Starts `count` blocks along x. More than one only as abi::KernelTraits allows.
  void start(const std::array<uint32_t, 3>& index, uint32_t count);

  /// Returns false if the block is waiting and must be run again. Needs a FaultGuard.
  bool run();

  const jit::Code& code() const { return code_; }
  const abi::BlockContext& context() const { return context_; }

 private:
  const jit::Code& code_;
  abi::KernelEntry entry_;
  const std::byte* arguments_;
  std::unique_ptr<BlockMemory> memory_;
  abi::BlockContext context_;
  std::unique_ptr<abi::BlockObserver> observer_;
  /// Null under the static schedule, which is all in the compiled code.
  std::unique_ptr<LaneScheduler> scheduler_;
};

}  // namespace lockstep::launch
