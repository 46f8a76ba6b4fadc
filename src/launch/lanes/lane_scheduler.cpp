#include "launch/lanes/lane_scheduler.h"

#include <algorithm>
#include <utility>

#include "abi/lanes.h"
#include "abi/rounding.h"
#include "launch/lanes/collectives.h"

namespace lockstep::launch {
namespace {

using abi::kWarpSize;
using abi::Lanes;
using abi::lanes_where;
using abi::Stop;

/// How many times lanes may go round a loop that does not seem to wait before they give way all the same.
constexpr uint32_t kPatience = 256;

}  // namespace

void LaneScheduler::start(uint32_t threads, ClusterBarrier& cluster) {
  cluster_ = &cluster;
  warps_.resize(abi::divide_up(threads, kWarpSize));
  arrived_ = {};
  for (uint32_t index = 0; Warp& warp : warps_) {
    const uint32_t lanes = std::min(threads - index * kWarpSize, kWarpSize);
    warp.index = index++;
    warp.positions = {};
    warp.stops.fill(Stop::Jump);
    warp.live = warp.runnable = ~0U >> (kWarpSize - lanes);
    warp.polling = warp.syncing = warp.at_barrier = warp.ran = 0;
    warp.patience = kPatience;
    warp.ticket = 0;
  }
}

void LaneScheduler::stopped(Warp& warp, uint32_t lanes, Stop stop, uint32_t position) {
  for (unsigned lane : Lanes{lanes}) {
    warp.positions[lane] = position;
    warp.stops[lane] = stop;
  }
  if (stop == Stop::Jump || stop == Stop::MayPoll) return;
  warp.runnable &= ~lanes;
  switch (stop) {
    case Stop::Poll: warp.polling |= lanes; break;
    case Stop::Exit: warp.live &= ~lanes; break;
    case Stop::Barrier:
    case Stop::BarrierArrive: warp.at_barrier |= lanes; break;
    default: warp.syncing |= lanes; break;
  }
}

/// Lanes that have only just left the loop wait as well, so a long loop alone does not keep a warp from reconverging.
bool LaneScheduler::give_way(Warp& warp) {
  if (--warp.patience == kPatience / 2) warp.ran = 0;
  if (warp.patience > 0) return false;
  warp.patience = kPatience;
  warp.polling |= warp.runnable & (warp.ran | warp.mask);
  warp.runnable &= ~warp.polling;
  return true;
}

void LaneScheduler::run_warp(Warp& warp) {
  while (warp.runnable) {
    warp.position = warp.limit = UINT32_MAX;
    for (unsigned lane : Lanes{warp.runnable}) warp.position = std::min(warp.position, warp.positions[lane]);
    warp.mask = lanes_where(warp.runnable, [&](unsigned lane) { return warp.positions[lane] == warp.position; });
    if (warp.stops[*Lanes{warp.mask}] == Stop::MayPoll && give_way(warp)) continue;
    warp.ran |= warp.mask;
    for (unsigned lane : Lanes{warp.runnable & ~warp.mask}) warp.limit = std::min(warp.limit, warp.positions[lane]);
    step(warp);
    if (warp.live == 0) cluster_->exit(warp.ticket);
    complete_syncs(warp, /*even_if_incomplete=*/false);
  }
}

bool LaneScheduler::complete_syncs(Warp& warp, bool even_if_incomplete) {
  const uint32_t before = warp.syncing;
  for (uint32_t left = before; left;) {
    const unsigned first = *Lanes{left};
    const uint32_t met = lanes_where(left, [&](unsigned lane) {
      return warp.stops[lane] == warp.stops[first] && warp.key[lane] == warp.key[first];
    });
    left &= ~met;
    const uint32_t missing = warp.key[first] & warp.live & ~met;
    if (missing != 0 && !even_if_incomplete) continue;
    if (observer_) observer_->warp_met(warp.index, warp.stops[first], met, missing);
    complete_collective(warp, warp.stops[first], met);
    warp.syncing &= ~met;
    warp.runnable |= met;
  }
  return warp.syncing != before;
}

template <class Test>
std::span<const uint32_t> LaneScheduler::lanes_at_barriers(const Test& test) {
  for (const Warp& warp : warps_) reported_lanes_[warp.index] = test(warp) ? warp.at_barrier : 0;
  return std::span(reported_lanes_).first(warps_.size());
}

/// For a warp that is all at that barrier. Returns whether it goes on.
bool LaneScheduler::pass_cluster_barrier(Warp& warp) {
  if (warp.stops[*Lanes{warp.at_barrier}] == Stop::BarrierArrive) {
    cluster_->arrive(warp.ticket);
    if (observer_) observer_->arrived(abi::kClusterBarrier, warp.index, warp.at_barrier);
    return true;
  }
  if (!cluster_->has_passed(warp.ticket)) return false;
  const auto is_it = [&](const Warp& other) { return &other == &warp; };
  if (observer_) observer_->released(abi::kClusterBarrier, lanes_at_barriers(is_it), /*whole_block=*/false);
  return true;
}

/// A warp counts in full at a barrier once all its remaining threads are there.
bool LaneScheduler::complete_barriers() {
  constexpr size_t kBarriers = std::tuple_size_v<decltype(arrived_)>;
  const auto first_lane = [](const Warp& warp) { return *Lanes{warp.at_barrier}; };
  const auto is_waiting = [](const Warp& warp) { return warp.live != 0 && warp.at_barrier == warp.live; };
  const auto barrier_of = [&](const Warp& warp) { return warp.key[first_lane(warp)] % kBarriers; };
  const auto release = [](Warp& warp) { warp.runnable = std::exchange(warp.at_barrier, 0); };

  bool released = false;
  uint32_t live = 0;
  std::array<uint32_t, kBarriers> waiting{};
  for (Warp& warp : warps_) {
    live += warp.live ? kWarpSize : 0;
    if (!is_waiting(warp)) continue;
    const size_t barrier = barrier_of(warp);
    if (barrier == abi::kClusterBarrier) {
      if (!pass_cluster_barrier(warp)) continue;
      release(warp);
      released = true;
    } else if (warp.stops[first_lane(warp)] == Stop::Barrier) {
      waiting[barrier] += kWarpSize;
    } else {
      arrived_[barrier] += kWarpSize;
      if (observer_) observer_->arrived(barrier, warp.index, warp.at_barrier);
      release(warp);
      released = true;
    }
  }
  for (Warp& leader : warps_) {
    if (!is_waiting(leader) || barrier_of(leader) == abi::kClusterBarrier) continue;
    const size_t barrier = barrier_of(leader);
    const uint32_t count = leader.detail[first_lane(leader)];
    if (waiting[barrier] + arrived_[barrier] < (count ? count : live) && waiting[barrier] < live) continue;
    const auto is_here = [&](const Warp& warp) { return is_waiting(warp) && barrier_of(warp) == barrier; };
    if (observer_) observer_->released(barrier, lanes_at_barriers(is_here), waiting[barrier] == live);
    uint32_t votes = 0;
    for (const Warp& warp : warps_) {
      if (is_here(warp))
        votes += std::popcount(lanes_where(warp.live, [&](unsigned lane) { return warp.value[lane] != 0; }));
    }
    for (Warp& warp : warps_) {
      if (!is_here(warp)) continue;
      warp.result.fill(votes);
      release(warp);
    }
    arrived_[barrier] = 0;
    released = true;
  }
  return released;
}

LaneScheduler::Outcome LaneScheduler::run() {
  for (;;) {
    bool polling = false;
    for (Warp& warp : warps_) {
      warp.runnable |= std::exchange(warp.polling, 0);
      run_warp(warp);
      polling |= warp.polling != 0;
    }
    const bool released = complete_barriers();
    if (polling) return Outcome::Polling;
    if (released) continue;
    if (std::ranges::none_of(warps_, &Warp::live)) return Outcome::Finished;
    // A mask that names lanes which are elsewhere is a mistake that GPUs often let pass, and so does the static
    // schedule.
    bool freed = false;
    for (Warp& warp : warps_) freed |= complete_syncs(warp, /*even_if_incomplete=*/true);
    if (!freed) return Outcome::Stuck;
  }
}

void LaneScheduler::report_waits() {
  if (observer_) observer_->stuck(lanes_at_barriers([](const Warp&) { return true; }));
}

}  // namespace lockstep::launch
