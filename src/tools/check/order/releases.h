// What threads pass to each other with fences and atomics. It is a graph that only grows, so passing it on costs the
// same however much it holds, and it is searched only when two accesses would otherwise race. Each node's longest way
// back is its trunk, along which a search can leap, so that a chain of blocks does not cost the square of its length.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "tools/check/order/order.h"

namespace lockstep::check {

/// A node and all that can be reached from it. Zero is nothing.
using Knowledge = uint32_t;

/// What one thread knew at a fence.
struct Release {
  /// Its own accesses before this epoch. Zero for no release.
  Epoch own = 0;
  /// Likewise those of its whole block, of its whole warp, and of some lanes.
  Epoch block_wide = 0, warp_wide = 0, lanes_wide = 0;
  uint32_t lanes = 0;
  Knowledge inherited = 0;
  uint64_t block = 0;
  TaskId task = 0;
  uint32_t thread = 0;
};

class Releases {
 public:
  /// What an atomic location holds for those who read it.
  struct Mailbox {
    Knowledge for_all = 0;
    Knowledge for_block = 0;
    TaskId task = 0;
    uint64_t block = 0;
    /// For that block's cluster.
    Knowledge for_cluster = 0;
    uint64_t cluster = 0;
  };

  explicit Releases(const Order& order) : order_(order) {}

  Knowledge add(const Release& release, const Actor& actor);
  Knowledge join(Knowledge a, Knowledge b);

  bool covers(Knowledge knowledge, Epoch epoch, const TimeSlice& time_slice, uint32_t thread);

  Mailbox& mailbox(uintptr_t address) { return mailboxes_[address]; }
  Mailbox* find_mailbox(uintptr_t address);

  size_t size() const { return nodes_.size(); }
  void clear();

 private:
  struct Node {
    /// A join has no release of its own, and its `own` is only the latest among those that it leads to.
    Release release;
    Knowledge other = 0;
    uint32_t visit = 0;
    /// The next node of its trunk, a further one as in a skew-binary list, and the trunk's length.
    Knowledge parent = 0, leap = 0;
    uint32_t depth = 0;
    /// The first node that led straight to it, and its block's release before it.
    Knowledge first_heir = 0, earlier_in_block = 0;
  };

  Knowledge append(Node node);
  bool has_on_trunk(Knowledge knowledge, Knowledge wanted) const;
  /// Says nothing if it takes a search to know.
  std::optional<bool> covers_along_trunk(Knowledge knowledge, Epoch epoch, const TimeSlice& time_slice,
                                         uint32_t thread) const;
  void start_search(Knowledge root);
  void reach(Knowledge node);

  const Order& order_;
  std::vector<Node> nodes_{1};
  std::map<TaskId, std::shared_ptr<const Clock>> clocks_;
  /// By task and block.
  std::map<std::pair<TaskId, uint64_t>, Knowledge> latest_releases_;
  std::unordered_map<uintptr_t, Mailbox> mailboxes_;

  // The last search, which the next one often only has to continue. It takes the latest nodes first.
  Knowledge root_ = 0;
  uint32_t visit_ = 0;
  std::priority_queue<std::pair<Epoch, Knowledge>> frontier_;
  std::multimap<uint64_t, Knowledge> found_by_block_;
  std::vector<TaskId> found_tasks_;
};

}  // namespace lockstep::check
