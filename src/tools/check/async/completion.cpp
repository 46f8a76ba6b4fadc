#include "tools/check/async/completion.h"

#include "abi/lanes.h"

namespace lockstep::check {

using abi::kWarpSize;

uint32_t& Completion::knowers_in(uint64_t block, uint32_t warp) {
  for (Lanes& each : knowers_) {
    if (each.warp == warp && each.block == block) return each.lanes;
  }
  return knowers_.emplace_back(block, warp, 0, 0).lanes;
}

void Completion::add_witnesses(const BlockClocks& order, Epoch now, uint32_t warp, uint32_t lanes) {
  uint32_t& knowers = knowers_in(order.block(), warp);
  if ((lanes & ~knowers) != 0) witnesses_.push_back({order.block(), warp, lanes & ~knowers, now});
  knowers |= lanes;
}

void Completion::excuse(const BlockClocks& order, uint32_t thread) {
  knowers_in(order.block(), thread / kWarpSize) |= 1U << thread % kWarpSize;
}

bool Completion::search(BlockClocks& order, uint32_t thread) {
  // Mostly a whole warp is heard from or none of it, so its first lane is tried before any other.
  for (const bool tries_all : {false, true}) {
    for (const Completion* each = this; each; each = each->next) {
      for (const Lanes& witness : each->witnesses_) {
        for (const unsigned lane : abi::Lanes{tries_all ? witness.lanes : witness.lanes & -witness.lanes}) {
          if (!order.follows(witness.epoch, witness.warp * kWarpSize + lane, {.thread = thread})) continue;
          excuse(order, thread);
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace lockstep::check
