#include "tools/check/order/block_clocks.h"

#include <algorithm>
#include <utility>

#include "abi/lanes.h"

namespace lockstep::check {

using abi::kWarpSize;
using abi::Lanes;

BlockClocks::BlockClocks(Order& order, Releases& releases, uint32_t threads, ClusterClocks* cluster)
    : order_(order),
      releases_(releases),
      thread_count_(threads),
      cluster_(cluster),
      warps_((threads + kWarpSize - 1) / kWarpSize) {}

void BlockClocks::start(const Actor& actor, uint64_t block) {
  block_ = block;
  threads_.clear();
  arrivals_ = {};
  alone_ = {};
  cluster_number_ = cluster_ ? cluster_of(order_.task(actor.task), block) : block;
  cluster_phases_ = 0;
  for (Warp& warp : warps_) warp.cluster_arrivals = 0;
  continue_as(actor);
  first_epoch_ = last_barrier_ = order_.now();
}

void BlockClocks::continue_as(const Actor& actor) {
  if (actor.clock != actor_.clock || actor.task != actor_.task) actor_ = actor;
  resume();
}

BlockClocks::Thread& BlockClocks::thread(uint32_t index) {
  threads_.resize(thread_count_);
  return threads_[index];
}

bool BlockClocks::is_own(Epoch epoch) const {
  if (epoch >= running_since_) return true;
  const TimeSlice& time_slice = order_.time_slice_at(epoch);
  return time_slice.task == actor_.task && (time_slice.block == block_ || time_slice.block == TimeSlice::kUnknownBlock);
}

bool BlockClocks::is_of_cluster(Epoch epoch) const {
  const TimeSlice& time_slice = order_.time_slice_at(epoch);
  return is_own(epoch) || (cluster_ && time_slice.task == actor_.task &&
                           cluster_of(order_.task(actor_.task), time_slice.block) == cluster_number_);
}

bool BlockClocks::has_heard_from(uint64_t block, uint32_t thread) {
  return !threads_.empty() && releases_.covers(threads_[thread].seen, 0, {0, block, actor_.task}, 0);
}

Knowledge BlockClocks::all_seen() {
  Knowledge all = 0, last = 0;
  for (const Thread& each : threads_) {
    if (each.seen != last) all = releases_.join(all, last = each.seen);
  }
  return all;
}

bool BlockClocks::follows(Epoch epoch, uint32_t thread, Record access) {
  const TimeSlice& time_slice = order_.time_slice_at(epoch);
  if (time_slice.task == actor_.task && time_slice.block == block_) {
    if (follows_in_block({.thread = thread, .epoch = epoch}, access.thread)) return true;
  } else if (order_.precedes(time_slice.task, actor_.task, *actor_.clock) ||
             (time_slice.task == actor_.task && time_slice.block == TimeSlice::kUnknownBlock &&
              epoch >= first_epoch_)) {
    return true;
  }
  if (threads_.empty()) return false;
  // Only a plain load needs the reader's fence, as it alone may be served from a stale cache or be moved up.
  const Thread& own = threads_[access.thread];
  const bool needs_fence = access.is(Strength::Weak) && !access.writes;
  return releases_.covers(needs_fence ? own.known : own.seen, epoch, time_slice, thread);
}

bool BlockClocks::has_observed(Record atomic, uintptr_t address, uint32_t thread) {
  if (threads_.empty() || is_own(atomic.epoch) || !releases_.find_mailbox(address)) return false;
  return releases_.covers(threads_[thread].seen, 0, order_.time_slice_at(atomic.epoch), atomic.thread);
}

void BlockClocks::pool_releases(uint32_t first_warp, std::span<const uint32_t> lanes) {
  for (Outgoing Thread::* const field : {&Thread::to_all, &Thread::to_cluster, &Thread::to_block}) {
    if (field == &Thread::to_cluster && !cluster_) continue;
    Knowledge pooled = 0;
    Epoch latest = 0;
    for (uint32_t warp = first_warp; warp < first_warp + lanes.size(); ++warp) {
      // One release stands for all of a warp's.
      Release merged;
      for (const unsigned lane : Lanes{lanes[warp - first_warp]}) {
        const Thread& each = thread(warp * kWarpSize + lane);
        const Release& release = (each.*field).release;
        if (!each.has_news || release.own == 0) continue;
        if (const Knowledge node = (each.*field).node) {
          pooled = releases_.join(pooled, node);
          latest = std::max(latest, release.own);
          continue;
        }
        const Release before = std::exchange(merged, release.own > merged.own ? release : merged);
        merged.lanes = before.lanes | release.lanes | 1U << lane;
        merged.lanes_wide = merged.own;
        merged.inherited = releases_.join(before.inherited, release.inherited);
      }
      if (merged.own != 0) pooled = releases_.join(pooled, releases_.add(merged, actor_));
      latest = std::max(latest, merged.own);
    }
    for (uint32_t warp = first_warp; warp < first_warp + lanes.size() && pooled != 0; ++warp) {
      for (const unsigned lane : Lanes{lanes[warp - first_warp]}) {
        Thread& each = thread(warp * kWarpSize + lane);
        Outgoing& outgoing = each.*field;
        outgoing = {{.own = latest}, releases_.join(each.has_news ? 0 : outgoing.node, pooled)};
        if (field == &Thread::to_block) each.has_news = false;
      }
    }
  }
}

void BlockClocks::pool_knowledge(uint32_t first_warp, std::span<const uint32_t> lanes, Knowledge extra) {
  if (threads_.empty() && extra == 0) return;
  pool_releases(first_warp, lanes);
  const auto for_each_thread = [&](const auto& action) {
    for (uint32_t warp = first_warp; const uint32_t mask : lanes) {
      for (const unsigned lane : Lanes{mask}) action(thread(warp * kWarpSize + lane));
      ++warp;
    }
  };
  for (Knowledge Thread::* const field : {&Thread::known, &Thread::seen, &Thread::near, &Thread::from_cluster}) {
    if (field == &Thread::from_cluster && !cluster_) continue;
    Knowledge pooled = extra, last = 0;
    for_each_thread([&](const Thread& each) {
      if (each.*field != last) pooled = releases_.join(pooled, last = each.*field);
    });
    for_each_thread([&](Thread& each) { each.*field = pooled; });
  }
}

void BlockClocks::sync_warp(uint32_t index, uint32_t lanes) {
  Warp& warp = warps_[index];
  const uint32_t all = ~0U >> (kWarpSize - std::min(kWarpSize, thread_count_ - index * kWarpSize));
  pool_knowledge(index, {&lanes, 1});
  if (lanes == all) {
    warp.whole = order_.tick();
    return;
  }
  if (!warp.pairs) warp.pairs = std::make_unique<decltype(warp.pairs)::element_type>();
  warp.latest = order_.tick();
  std::array<Epoch, kWarpSize> heard{};
  for (const unsigned lane : Lanes{lanes}) {
    std::ranges::transform(heard, (*warp.pairs)[lane], heard.begin(), std::ranges::max);
    heard[lane] = warp.latest;
  }
  for (const unsigned lane : Lanes{lanes}) (*warp.pairs)[lane] = heard;
}

Knowledge BlockClocks::release_warp(uint32_t warp, uint32_t lanes) {
  sync_warp(warp, lanes);
  Release release = release_of(warp * kWarpSize + *Lanes{lanes});
  release.warp_wide = release.own;
  return releases_.add(release, actor_);
}

void BlockClocks::arrive(uint32_t barrier, uint32_t warp, uint32_t lanes) {
  arrivals_[barrier] = releases_.join(arrivals_[barrier], release_warp(warp, lanes));
}

void BlockClocks::arrive_in_cluster(uint32_t warp, uint32_t lanes, bool is_relaxed) {
  Knowledge& arrival = cluster_arrival(++warps_[warp].cluster_arrivals);
  if (!is_relaxed) {
    arrival = releases_.join(arrival, release_warp(warp, lanes));
    return;
  }
  for (const unsigned lane : Lanes{lanes}) {
    Thread& each = thread(warp * kWarpSize + lane);
    arrival = releases_.join(arrival, node_of(cluster_ ? each.to_cluster : each.to_block));
  }
}

void BlockClocks::wait_in_cluster(uint32_t warp, uint32_t lanes) {
  const uint64_t phase = warps_[warp].cluster_arrivals;
  cluster_phases_ = std::max(cluster_phases_, phase);
  pool_knowledge(warp, {&lanes, 1}, cluster_arrival(phase));
}

void BlockClocks::pass_barrier(uint32_t barrier, std::span<const uint32_t> lanes, bool whole_block) {
  if (whole_block) {
    last_barrier_ = order_.tick();
  } else {
    for (uint32_t warp = 0; warp < lanes.size(); ++warp) {
      if (lanes[warp] != 0) arrive(barrier, warp, lanes[warp]);
    }
  }
  pool_knowledge(0, lanes, std::exchange(arrivals_[barrier], 0));
}

Release BlockClocks::release_of(uint32_t thread) const {
  const Warp& warp = warps_[thread / kWarpSize];
  Release release = {.own = order_.tick(),
                     .block_wide = last_barrier_,
                     .warp_wide = warp.whole,
                     .inherited = threads_.empty() ? 0 : threads_[thread].seen,
                     .block = block_,
                     .task = actor_.task,
                     .thread = thread};
  if (warp.latest > std::max(warp.whole, last_barrier_)) {
    // The lanes that it met last stand for all that it has met.
    const auto& heard = (*warp.pairs)[thread % kWarpSize];
    release.lanes_wide = heard[thread % kWarpSize];
    release.lanes = abi::lanes_where(~0U, [&](unsigned lane) { return heard[lane] > last_barrier_; });
  }
  return release;
}

void BlockClocks::fence(uint32_t index, Scope scope, bool acquires, bool releases) {
  Thread& own = thread(index);
  const bool spans_cluster = cluster_ && scope != Scope::Block;
  if (acquires)
    own.known =
        scope == Scope::Device ? own.seen : releases_.join(own.known, spans_cluster ? own.from_cluster : own.near);
  if (!releases) return;
  own.to_block = {release_of(index)};
  own.has_news = true;
  if (spans_cluster) own.to_cluster = own.to_block;
  if (scope == Scope::Device) own.to_all = own.to_block;
}

Knowledge BlockClocks::node_of(Outgoing& outgoing) {
  if (outgoing.node == 0 && outgoing.release.own != 0) outgoing.node = releases_.add(outgoing.release, actor_);
  return outgoing.node;
}

void BlockClocks::receive(uint32_t index, uintptr_t address, Scope scope) {
  const Releases::Mailbox* const mailbox = releases_.find_mailbox(address);
  if (!mailbox) return;
  Thread& own = thread(index);
  if (mailbox->task == actor_.task && mailbox->block == block_) {
    own.near = releases_.join(own.near, mailbox->for_block);
    own.seen = releases_.join(own.seen, mailbox->for_block);
  }
  if (cluster_ && mailbox->task == actor_.task && mailbox->cluster == cluster_number_) {
    if (mailbox->block == block_) own.from_cluster = releases_.join(own.from_cluster, mailbox->for_block);
    if (scope != Scope::Block) {
      own.from_cluster = releases_.join(own.from_cluster, mailbox->for_cluster);
      own.seen = releases_.join(own.seen, mailbox->for_cluster);
    }
  }
  if (scope == Scope::Device) own.seen = releases_.join(own.seen, mailbox->for_all);
}

void BlockClocks::send(uint32_t index, uintptr_t address, Scope scope, bool replaces) {
  const bool has_news = !threads_.empty() && threads_[index].to_block.release.own != 0;
  Releases::Mailbox* const mailbox = has_news ? &releases_.mailbox(address) : releases_.find_mailbox(address);
  if (mailbox && replaces) *mailbox = {};
  if (!has_news) return;
  Thread& own = threads_[index];
  if (own.to_block.node == 0 && own.to_all.release.own == own.to_block.release.own)
    own.to_block.node = node_of(own.to_all);
  if (mailbox->task != actor_.task || mailbox->block != block_) {
    const bool is_same_cluster = mailbox->task == actor_.task && mailbox->cluster == cluster_number_;
    *mailbox = {mailbox->for_all, 0, actor_.task, block_, is_same_cluster ? mailbox->for_cluster : 0, cluster_number_};
  }
  mailbox->for_block = releases_.join(mailbox->for_block, node_of(own.to_block));
  if (cluster_ && scope != Scope::Block) {
    if (own.to_cluster.node == 0 && own.to_cluster.release.own == own.to_block.release.own)
      own.to_cluster.node = own.to_block.node;
    mailbox->for_cluster = releases_.join(mailbox->for_cluster, node_of(own.to_cluster));
  }
  if (scope == Scope::Device) mailbox->for_all = releases_.join(mailbox->for_all, node_of(own.to_all));
}

}  // namespace lockstep::check
