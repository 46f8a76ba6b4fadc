#pragma once

#include <vector>

#include "tools/check/order/block_clocks.h"

namespace lockstep::check {

/// The end of something that goes on beside the threads. Only those that have waited for it know of it, and those whom
/// these have told.
class Completion {
 public:
  /// Those lanes of the running block have seen it.
  void add_witnesses(const BlockClocks& order, Epoch now, uint32_t warp, uint32_t lanes);
  bool has_witness() const { return !witnesses_.empty(); }

  bool is_known(BlockClocks& order, uint32_t thread) {
    return is_noted(order.block(), thread) || search(order, thread);
  }
  /// After a report, so that it is not searched for again.
  void excuse(const BlockClocks& order, uint32_t thread);

  /// Whoever knows of that one knows of this.
  Completion* next = nullptr;

 private:
  struct Lanes {
    uint64_t block;
    uint32_t warp, lanes;
    Epoch epoch;
  };

  bool is_noted(uint64_t block, uint32_t thread) const {
    for (const Lanes& each : knowers_) {
      if (each.warp == thread / abi::kWarpSize && each.block == block) return each.lanes >> thread % abi::kWarpSize & 1;
    }
    return false;
  }
  bool search(BlockClocks& order, uint32_t thread);
  uint32_t& knowers_in(uint64_t block, uint32_t warp);

  std::vector<Lanes> witnesses_;
  /// One for each warp, with no epoch.
  std::vector<Lanes> knowers_;
};

}  // namespace lockstep::check
