#include "launch/lanes/static_barriers.h"

#include <bit>
#include <span>
#include <utility>

#include "abi/lanes.h"

namespace lockstep::launch {

using abi::kClusterBarrier;
using abi::kWarpSize;
using abi::Meeting;

void StaticBarriers::start(uint32_t warps) {
  live_ = ~0U >> (kWarpSize - warps);
  if (!std::exchange(is_used_, false)) return;
  blocked = 0;
  barriers_ = {};
  tickets_ = {};
}

void StaticBarriers::meet(abi::NamedBarriers* barriers, uint32_t warp, Meeting meeting, uint32_t id, uint32_t threads,
                          uint32_t votes) {
  auto& self = static_cast<StaticBarriers&>(*barriers);
  self.is_used_ = true;
  if (meeting == Meeting::Exit) return self.exit(warp);
  Barrier& barrier = self.barriers_[id];
  if (meeting == Meeting::Wait) {
    barrier.waiting |= 1U << warp;
    self.blocked |= 1U << warp;
  }
  if (id == kClusterBarrier) {
    if (meeting == Meeting::Arrive) self.cluster_.arrive(self.tickets_[warp]);
    return self.pass_cluster_barrier();
  }
  barrier.arrived += kWarpSize;
  barrier.expected = threads;
  barrier.votes += votes;
  self.complete_if_due(barrier);
}

void StaticBarriers::exit(uint32_t warp) {
  live_ &= ~(1U << warp);
  cluster_.exit(tickets_[warp]);
  if (blocked == 0) return;
  for (Barrier& barrier : std::span(barriers_).first(kClusterBarrier)) complete_if_due(barrier);
  pass_cluster_barrier();
}

/// It also completes once no warp is left that could come.
void StaticBarriers::complete_if_due(Barrier& barrier) {
  const uint32_t expected = barrier.expected != 0 ? barrier.expected : std::popcount(live_) * kWarpSize;
  if (barrier.arrived < expected && barrier.waiting != live_) return;
  for (const unsigned warp : abi::Lanes{barrier.waiting}) votes[warp] = barrier.votes;
  blocked &= ~barrier.waiting;
  barrier = {};
}

void StaticBarriers::pass_cluster_barrier() {
  uint32_t& waiting = barriers_[kClusterBarrier].waiting;
  const uint32_t passed = abi::lanes_where(waiting, [&](unsigned warp) { return cluster_.has_passed(tickets_[warp]); });
  waiting &= ~passed;
  blocked &= ~passed;
}

}  // namespace lockstep::launch
