#pragma once

#include <atomic>
#include <chrono>
#include <set>

#include "cuda/observer/device_observer.h"
#include "tools/profile/launch_meter.h"

namespace lockstep::profile {

/// Counts one launch, into the last of Records::launches.
class LaunchProfiler : public abi::LaunchObserver {
 public:
  /// Needs the lock. It profiles about `max_blocks` blocks.
  LaunchProfiler(Records& records, const observe::KernelLaunch& launch, uint64_t max_blocks,
                 std::unique_ptr<LaunchMeter> meter);
  ~LaunchProfiler() override;

  std::unique_ptr<abi::BlockObserver> watch(const abi::BlockContext& context, const abi::KernelTraits& traits) override;
  bool is_parallel() const override { return true; }
  std::optional<std::span<const uint64_t>> sample() const override;

  bool profiles(uint64_t block) const;
  bool draws(uint64_t block) const { return drawn_blocks_.contains(block); }
  void note_started_block();

  /// With the lock. The site is the touch's `line`, and its address the `offset`.
  void add_to_picture(uint64_t block, std::vector<std::vector<Touch>> touches);

  Records& records;
  LaunchRecord& record;
  const std::unique_ptr<LaunchMeter> meter;

 private:
  void choose_blocks_to_draw();
  void choose_sample();

  const observe::KernelLaunch launch_;
  const size_t number_;
  const uint64_t stride_;
  Picture* picture_ = nullptr;
  std::set<uint64_t> drawn_blocks_;
  /// The blocks that need events, unless all do.
  std::vector<uint64_t> sample_;
  std::atomic<uint64_t> started_blocks_ = 0;
};

}  // namespace lockstep::profile
