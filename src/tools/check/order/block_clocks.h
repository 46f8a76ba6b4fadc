#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "abi/named_barriers.h"
#include "tools/check/order/releases.h"
#include "tools/check/order/scopes.h"

namespace lockstep::check {

/// What the clocks of a cluster's blocks have in common.
struct ClusterClocks {
  Epoch first_epoch = 0;
  /// What has arrived at its barrier, in the even phases and in the odd ones.
  std::array<Knowledge, 2> arrivals{};
};

/// What each thread of one block knows to have happened before it. The host is a block of one thread.
class BlockClocks {
 public:
  /// There is a cluster only if it has other blocks.
  BlockClocks(Order& order, Releases& releases, uint32_t threads, ClusterClocks* cluster = nullptr);

  /// A new block, whose threads know only what their task does.
  void start(const Actor& actor, uint64_t block);
  /// The same threads, as part of another task.
  void continue_as(const Actor& actor);
  /// Whenever something else may have run.
  void resume() { running_since_ = order_.enter(actor_.task, block_); }

  const Actor& actor() const { return actor_; }
  uint64_t block() const { return block_; }
  const ClusterClocks* cluster() const { return cluster_; }
  Epoch first_epoch() const { return first_epoch_; }
  /// All that the block did before this epoch happens before all that it does now.
  Epoch last_barrier() const { return last_barrier_; }

  /// For a record that this block made.
  bool follows_in_block(Record record, uint32_t thread) const {
    if (record.epoch < last_barrier_ || record.thread == thread) return true;
    if ((record.thread ^ thread) >= abi::kWarpSize) return false;
    const Warp& warp = warps_[thread / abi::kWarpSize];
    return record.epoch < warp.whole ||
           (record.epoch < warp.latest &&
            record.epoch < (*warp.pairs)[thread % abi::kWarpSize][record.thread % abi::kWarpSize]);
  }
  /// It may say no in doubt.
  bool surely_follows(Record record, uint32_t thread) const {
    return record.epoch >= running_since_ && follows_in_block(record, thread);
  }
  /// Whether `access` happens after an access by `thread` at `epoch`.
  bool follows(Epoch epoch, uint32_t thread, Record access);
  /// Whether `thread` has heard from the block of an atomic, and the atomic's word carries such news.
  bool has_observed(Record atomic, uintptr_t address, uint32_t thread);
  bool is_own(Epoch epoch) const;
  bool is_of_cluster(Epoch epoch) const;
  /// Whether `thread` has heard from that other block of the launch.
  bool has_heard_from(uint64_t block, uint32_t thread);
  /// All that any of its threads has heard.
  Knowledge all_seen();

  void sync_warp(uint32_t warp, uint32_t lanes);
  void arrive(uint32_t barrier, uint32_t warp, uint32_t lanes);
  void pass_barrier(uint32_t barrier, std::span<const uint32_t> lanes, bool whole_block);

  /// A relaxed arrival passes on only what fences have released.
  void arrive_in_cluster(uint32_t warp, uint32_t lanes, bool is_relaxed);
  void wait_in_cluster(uint32_t warp, uint32_t lanes);
  /// How often the warp has arrived there, and how many phases any warp of the block has seen end.
  uint64_t cluster_arrivals(uint32_t warp) const { return warps_[warp].cluster_arrivals; }
  uint64_t cluster_phases() const { return cluster_phases_; }

  void fence(uint32_t thread, Scope scope, bool acquires = true, bool releases = true);
  /// The synchronising side of an atomic or a volatile access, which does one or both of these.
  void receive(uint32_t thread, uintptr_t address, Scope scope);
  void send(uint32_t thread, uintptr_t address, Scope scope, bool replaces);

 private:
  /// A release that becomes a node only if an atomic carries it.
  struct Outgoing {
    Release release;
    Knowledge node = 0;
  };

  struct Thread {
    /// `seen` has come by atomics, `near` and `from_cluster` are the parts of that from this block and its cluster, and
    /// `known` has passed a fence too. What is for a cluster stays empty where there is none.
    Knowledge known = 0, seen = 0, near = 0, from_cluster = 0;
    Outgoing to_block, to_all, to_cluster;
    /// It has passed a fence since it last met others.
    bool has_news = false;
  };

  struct Warp {
    /// When all lanes last met, and when any did.
    Epoch whole = 0, latest = 0;
    /// When each lane last heard from each other one. Only once some have met without the rest.
    std::unique_ptr<std::array<std::array<Epoch, abi::kWarpSize>, abi::kWarpSize>> pairs;
    uint64_t cluster_arrivals = 0;
  };

  Thread& thread(uint32_t index);
  Release release_of(uint32_t thread) const;
  Knowledge release_warp(uint32_t warp, uint32_t lanes);
  Knowledge& cluster_arrival(uint64_t phase) { return (cluster_ ? *cluster_ : alone_).arrivals[phase % 2]; }
  Knowledge node_of(Outgoing& outgoing);
  /// Gives all those threads what any of them has, and `extra`.
  void pool_knowledge(uint32_t first_warp, std::span<const uint32_t> lanes, Knowledge extra = 0);

  /// A thread that raises a flag after a barrier also speaks for those that passed a fence before it.
  void pool_releases(uint32_t first_warp, std::span<const uint32_t> lanes);

  Order& order_;
  Releases& releases_;
  const uint32_t thread_count_;
  ClusterClocks* const cluster_;
  ClusterClocks alone_;
  Actor actor_;
  uint64_t block_ = 0, cluster_number_ = 0, cluster_phases_ = 0;
  Epoch first_epoch_ = 0, running_since_ = 0, last_barrier_ = 0;
  std::vector<Warp> warps_;
  /// Empty until a thread of the block has used a fence or received something.
  std::vector<Thread> threads_;
  /// What has arrived at each barrier for part of the block.
  std::array<Knowledge, abi::kBarrierIds> arrivals_{};
};

}  // namespace lockstep::check
