#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "tools/check/order/history.h"
#include "tools/check/order/releases.h"

namespace lockstep::check {

/// What each thread of one block knows to have happened before it. The host is a block of one thread.
class BlockClocks {
 public:
  BlockClocks(Order& order, Releases& releases, uint32_t threads);

  /// A new block, whose threads know only what their task does.
  void start(const Actor& actor, uint64_t block);
  /// The same threads, as part of another task.
  void continue_as(const Actor& actor);
  /// Whenever something else may have run.
  void resume() { running_since_ = order_.enter(actor_.task, block_); }

  const Actor& actor() const { return actor_; }
  uint64_t block() const { return block_; }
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

  void sync_warp(uint32_t warp, uint32_t lanes);
  void arrive(uint32_t barrier, uint32_t warp, uint32_t lanes);
  void pass_barrier(uint32_t barrier, std::span<const uint32_t> lanes, bool whole_block);

  void fence(uint32_t thread, Strength scope, bool acquires = true, bool releases = true);
  /// The synchronising side of an atomic or a volatile access, which does one or both of these.
  void receive(uint32_t thread, uintptr_t address, Strength scope);
  void send(uint32_t thread, uintptr_t address, Strength scope, bool replaces);

 private:
  /// A release that becomes a node only if an atomic carries it.
  struct Outgoing {
    Release release;
    Knowledge node = 0;
  };

  struct Thread {
    /// `seen` has come by atomics, `near` is the part of that from this block, and `known` has passed a fence too.
    Knowledge known = 0, seen = 0, near = 0;
    Outgoing to_block, to_all;
    /// It has passed a fence since it last met others.
    bool has_news = false;
  };

  struct Warp {
    /// When all lanes last met, and when any did.
    Epoch whole = 0, latest = 0;
    /// When each lane last heard from each other one. Only once some have met without the rest.
    std::unique_ptr<std::array<std::array<Epoch, abi::kWarpSize>, abi::kWarpSize>> pairs;
  };

  Thread& thread(uint32_t index);
  Release release_of(uint32_t thread) const;
  Knowledge node_of(Outgoing& outgoing);
  /// Gives all those threads what any of them has, and `extra`.
  void pool_knowledge(uint32_t first_warp, std::span<const uint32_t> lanes, Knowledge extra = 0);

  /// A thread that raises a flag after a barrier also speaks for those that passed a fence before it.
  void pool_releases(uint32_t first_warp, std::span<const uint32_t> lanes);

  Order& order_;
  Releases& releases_;
  const uint32_t thread_count_;
  Actor actor_;
  uint64_t block_ = 0;
  Epoch first_epoch_ = 0, running_since_ = 0, last_barrier_ = 0;
  std::vector<Warp> warps_;
  /// Empty until a thread of the block has used a fence or received something.
  std::vector<Thread> threads_;
  /// What has arrived at each barrier for part of the block.
  std::array<Knowledge, 16> arrivals_{};
};

}  // namespace lockstep::check
