#pragma once

#include <atomic>
#include <optional>

#include "compiler/jit/code.h"
#include "launch/addressable_arguments.h"
#include "launch/dealer.h"
#include "launch/faults.h"
#include "launch/launch.h"
#include "launch/workers.h"

namespace lockstep::launch {

/// Deals a grid's blocks to threads. Those that may wait start in index order, since single-pass scans wait on earlier
/// blocks. A block that keeps waiting is parked while later ones start, up to as many as a GPU would hold at once.
class GridRun final : public SharedJob {
 public:
  struct Plan {
    const jit::Code* code;
    abi::LaunchObserver* observer;
    /// If there is such code, it runs the observer's sample, and the first has no events.
    const jit::Code* sample_code = nullptr;
    std::span<const uint64_t> sample;
  };

  GridRun(const Kernel& kernel, const Plan& plan, const Request& request, unsigned threads, DeviceRuntime* runtime);

  /// How many threads could be kept busy.
  unsigned seats() const { return seats_; }

  void take_part(unsigned seat) override;

  std::optional<Fault> fault() && { return std::move(fault_); }

 private:
  class Share;

  /// A unit is a cluster, or else the blocks that one call runs: up to `blocks` neighbours along x.
  struct Units {
    Units(const abi::KernelTraits& traits, const Request& request, unsigned threads);

    /// Blocks that share nothing need not know of their cluster.
    std::optional<abi::Dim3> cluster;
    /// In clusters, if there are any.
    abi::Dim3 grid;
    uint32_t blocks;
    uint32_t per_row;
    uint64_t count;
  };

  const std::byte* arguments() const { return addressable_ ? addressable_->data() : request_.arguments.data(); }
  void fail(Fault fault);

  const Kernel& kernel_;
  const Plan plan_;
  const Request& request_;
  std::optional<AddressableArguments> addressable_;
  DeviceRuntime* runtime_;
  const Units units_;
  const unsigned seats_;
  Dealer dealer_;

  /// By all threads together.
  alignas(kCacheLine) std::atomic<uint64_t> parked_ = 0;
  alignas(kCacheLine) std::atomic<bool> failed_ = false;
  std::optional<Fault> fault_;
};

}  // namespace lockstep::launch
