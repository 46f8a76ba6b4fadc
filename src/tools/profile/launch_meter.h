#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cuda/observer/device_observer.h"
#include "tools/profile/records.h"
#include "tools/profile/trace/launch_trace.h"

namespace lockstep::profile {

/// Finds what a launch asks of a GPU: from a sample of its blocks, or from an earlier launch that was sure to make the
/// same events. Under the GPU's clock it is the launch's only observer.
class LaunchMeter : public abi::LaunchObserver {
 public:
  /// Needs the lock, and calls `on_end` with it.
  LaunchMeter(Records& records, KernelRecord& kernel, const observe::KernelLaunch& launch,
              std::function<void(gpu::LaunchWork)> on_end);
  ~LaunchMeter() override;

  std::unique_ptr<abi::BlockObserver> watch(const abi::BlockContext& context, const abi::KernelTraits& traits) override;
  bool is_parallel() const override { return true; }
  std::optional<std::span<const uint64_t>> sample() const override { return blocks(); }

  std::span<const uint64_t> blocks() const { return trace ? trace->blocks() : std::span<const uint64_t>(); }

  /// Unless the work is known.
  std::optional<LaunchTrace> trace;

 private:
  void describe(const observe::KernelLaunch& launch);

  Records& records_;
  KernelRecord& kernel_;
  const std::function<void(gpu::LaunchWork)> on_end_;
  /// For KernelRecord::known_launches. Empty if the kernel's data may steer it.
  std::string key_;
  KnownLaunch launch_;
};

/// Along x, then y, then z.
inline uint64_t block_number(const abi::BlockContext& context) {
  const auto& [x, y, z] = context.block_index;
  return (uint64_t{z} * context.grid_size[1] + y) * context.grid_size[0] + x;
}

}  // namespace lockstep::profile
