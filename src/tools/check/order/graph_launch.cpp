#include "tools/check/order/graph_launch.h"

#include <algorithm>

namespace lockstep::check {

void GraphLaunch::enter(uint64_t epoch) {
  const size_t node = starts_.size();
  size_t first = 0;
  for (const size_t before : graph_[node].after) first = std::max(first, first_unordered_[before]);
  latest_ancestors_ = ancestors(node, first);
  starts_.push_back(epoch);
  first_unordered_.push_back(first + (std::ranges::find(latest_ancestors_, false) - latest_ancestors_.begin()));
}

bool GraphLaunch::precedes(size_t earlier, size_t later) const {
  if (earlier >= later || earlier < first_unordered_[later]) return earlier <= later;
  if (later + 1 != starts_.size()) return ancestors(later, earlier).front();
  return latest_ancestors_[latest_ancestors_.size() - (later - earlier)];
}

std::vector<bool> GraphLaunch::ancestors(size_t node, size_t first) const {
  std::vector<bool> found(node - first);
  for (std::vector<size_t> pending = {node}; !pending.empty();) {
    const size_t next = pending.back();
    pending.pop_back();
    for (const size_t before : graph_[next].after) {
      if (before < first || found[before - first]) continue;
      found[before - first] = true;
      pending.push_back(before);
    }
  }
  return found;
}

}  // namespace lockstep::check
