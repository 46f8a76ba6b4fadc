#pragma once

#include <cstdint>

namespace lockstep::launch {

/// See abi::kClusterBarrier. It counts warps, each of which keeps a ticket that starts as 0.
class ClusterBarrier {
 public:
  using Ticket = uint64_t;

  void start(uint32_t warps) { *this = {}, live_ = missing_ = warps; }

  /// A second arrival in one phase is a mistake, and does not count.
  void arrive(Ticket& ticket) {
    if (!has_passed(ticket)) return;
    ticket = phases_ + 1;
    count();
  }

  void exit(Ticket ticket) {
    --live_;
    if (has_passed(ticket)) count();
  }

  bool has_passed(Ticket ticket) const { return ticket <= phases_; }
  uint64_t phases() const { return phases_; }

 private:
  void count() {
    if (--missing_ != 0) return;
    ++phases_;
    missing_ = live_;
  }

  uint64_t phases_ = 0;
  uint32_t live_ = 0, missing_ = 0;
};

}  // namespace lockstep::launch
