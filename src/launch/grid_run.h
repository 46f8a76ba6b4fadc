#pragma once

#include <atomic>
#include <optional>

#include "compiler/jit/code.h"
#include "launch/faults.h"
#include "launch/launch.h"
#include "launch/workers.h"

namespace lockstep::launch {

/// Deals a grid's blocks to threads in index order, since single-pass scans wait on earlier blocks. A block that keeps
/// waiting is parked while later ones start, up to as many as a GPU would hold at once.
class GridRun final : public SharedJob {
 public:
  GridRun(const Kernel& kernel, const jit::Code& code, const Request& request, unsigned threads,
          abi::LaunchObserver* observer, DeviceRuntime* runtime);

  /// How many threads could be kept busy.
  uint64_t units() const { return units_; }

  void take_part() override;

  std::optional<Fault> fault() && { return std::move(fault_); }

 private:
  class Share;

  void fail(Fault fault);

  const Kernel& kernel_;
  const jit::Code& code_;
  const Request& request_;
  unsigned threads_;
  abi::LaunchObserver* observer_;
  DeviceRuntime* runtime_;
  /// A unit is the blocks that one call runs: up to `blocks_per_unit_` neighbours along x.
  uint32_t blocks_per_unit_;
  uint32_t units_per_row_;
  uint64_t units_;

  alignas(64) std::atomic<uint64_t> next_unit_ = 0;
  /// By all threads together.
  std::atomic<uint64_t> parked_ = 0;
  alignas(64) std::atomic<bool> failed_ = false;
  std::optional<Fault> fault_;
};

}  // namespace lockstep::launch
