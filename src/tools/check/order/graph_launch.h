#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cuda/observer/device_observer.h"

namespace lockstep::check {

/// One launch of a graph. Its nodes run in the order of their indices, but only its edges order them.
class GraphLaunch {
 public:
  /// The graph outlives the last call.
  explicit GraphLaunch(std::span<const observe::GraphNode> graph) : graph_(graph) {}

  /// The next node starts, at that epoch.
  void enter(uint64_t epoch);
  /// How far back the first node lies that the latest does not come after, or 0, and when that one started.
  size_t unordered_nodes() const { return starts_.size() - 1 - first_unordered_.back(); }
  uint64_t horizon() const { return starts_[first_unordered_.back()]; }
  /// For two nodes that have started.
  bool precedes(size_t earlier, size_t later) const;

 private:
  /// Which of the nodes from `first` on lead to `node`.
  std::vector<bool> ancestors(size_t node, size_t first) const;

  const std::span<const observe::GraphNode> graph_;
  std::vector<uint64_t> starts_;
  /// For each node, the first that it does not come after.
  std::vector<size_t> first_unordered_;
  /// The latest node's ancestors, from the first that was in doubt.
  std::vector<bool> latest_ancestors_;
};

}  // namespace lockstep::check
