// Counts what the time model needs of one launch, from a sample of its blocks.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "abi/block.h"
#include "gpu/model.h"
#include "tools/profile/trace/footprints.h"

namespace lockstep::profile {

/// The result does not depend on which thread ran which block, or when.
class LaunchTrace {
 public:
  /// For one thread, which runs one block at a time.
  class Watcher {
   public:
    Watcher(LaunchTrace& launch, const abi::BlockContext& context, const abi::KernelTraits& traits);
    ~Watcher() { end_block(); }

    /// Of a block outside the sample, it ignores the events.
    void start(uint64_t block);
    void observe(const abi::Event& event) {
      if (block_) trace_.observe(event);
    }

   private:
    void end_block();

    LaunchTrace& launch_;
    const abi::BlockContext& context_;
    const uint32_t local_bytes_;
    BlockTrace trace_;
    std::optional<uint64_t> block_;
  };

  /// The work has its shape, registers and shared memory. `find_buffer` is called on the watchers' threads.
  LaunchTrace(const gpu::Model& model, const MachineCode& code, gpu::LaunchWork work, FindBuffer find_buffer);

  /// Those that need events. Ascending.
  std::span<const uint64_t> blocks() const { return sample_.blocks; }

  /// Once the watchers have gone. The function numbers the source line of an event's site.
  gpu::LaunchWork finish(const std::function<uint32_t(uint32_t site)>& line_of);

 private:
  const gpu::Model& model_;
  const MachineCode& code_;
  gpu::LaunchWork work_;
  const FindBuffer find_buffer_;
  const Sample sample_;
  const Surroundings surroundings_;

  std::mutex mutex_;
  SampleCounts counts_;
};

}  // namespace lockstep::profile
