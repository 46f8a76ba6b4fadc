#include "tools/check/order/releases.h"

#include <algorithm>
#include <utility>

namespace lockstep::check {
namespace {

bool holds(const Release& release, Epoch epoch, const TimeSlice& time_slice, uint32_t thread) {
  if (release.task != time_slice.task) return false;
  if (time_slice.block == TimeSlice::kUnknownBlock) return true;
  if (release.block != time_slice.block) return false;
  if (epoch < release.block_wide || (thread == release.thread && epoch < release.own)) return true;
  if (thread / abi::kWarpSize != release.thread / abi::kWarpSize) return false;
  return epoch < release.warp_wide || (epoch < release.lanes_wide && (release.lanes >> thread % abi::kWarpSize & 1));
}

}  // namespace

Knowledge Releases::add(const Release& release, const Actor& actor) {
  clocks_.try_emplace(actor.task, actor.clock);
  Knowledge& latest = latest_releases_[{release.task, release.block}];
  return latest = append({.release = release, .earlier_in_block = latest});
}

Knowledge Releases::append(Node node) {
  const Knowledge id = nodes_.size(), inherited = node.release.inherited;
  node.parent = nodes_[inherited].depth >= nodes_[node.other].depth ? inherited : node.other;
  const Node &parent = nodes_[node.parent], &further = nodes_[parent.leap];
  node.depth = parent.depth + 1;
  node.leap = parent.depth - further.depth == further.depth - nodes_[further.leap].depth ? further.leap : node.parent;
  for (const Knowledge input : {inherited, node.other}) {
    if (nodes_[input].first_heir == 0) nodes_[input].first_heir = id;
  }
  nodes_.push_back(node);
  return id;
}

Knowledge Releases::join(Knowledge a, Knowledge b) {
  const auto includes = [&](Knowledge whole, Knowledge part) {
    return part == 0 || part == whole || nodes_[whole].release.inherited == part || nodes_[whole].other == part;
  };
  if (includes(a, b)) return a;
  if (includes(b, a)) return b;
  return append({{.own = std::max(nodes_[a].release.own, nodes_[b].release.own), .inherited = a}, b});
}

Releases::Mailbox* Releases::find_mailbox(uintptr_t address) {
  if (mailboxes_.empty()) return nullptr;
  const auto found = mailboxes_.find(address);
  return found == mailboxes_.end() ? nullptr : &found->second;
}

void Releases::clear() {
  start_search(0);
  nodes_.resize(1);
  clocks_.clear();
  latest_releases_.clear();
  mailboxes_.clear();
}

void Releases::start_search(Knowledge root) {
  root_ = root;
  ++visit_;
  frontier_ = {};
  found_by_block_.clear();
  found_tasks_.clear();
  reach(root);
}

void Releases::reach(Knowledge node) {
  if (node != 0 && std::exchange(nodes_[node].visit, visit_) != visit_)
    frontier_.emplace(nodes_[node].release.own, node);
}

bool Releases::has_on_trunk(Knowledge knowledge, Knowledge wanted) const {
  const uint32_t depth = nodes_[wanted].depth;
  while (nodes_[knowledge].depth > depth) {
    const Node& node = nodes_[knowledge];
    knowledge = nodes_[node.leap].depth >= depth ? node.leap : node.parent;
  }
  return knowledge == wanted;
}

std::optional<bool> Releases::covers_along_trunk(Knowledge knowledge, Epoch epoch, const TimeSlice& time_slice,
                                                 uint32_t thread) const {
  constexpr unsigned kMaxReleases = 64, kMaxHeirs = 8;
  if (time_slice.block == TimeSlice::kUnknownBlock) return std::nullopt;
  // The releases of a task that began later may know of the access through its stream.
  bool is_open = !clocks_.empty() && clocks_.rbegin()->first > time_slice.task;
  const auto latest = latest_releases_.find({time_slice.task, time_slice.block});
  Knowledge id = latest != latest_releases_.end() ? latest->second : 0;
  for (unsigned tried = 0; id != 0 && tried < kMaxReleases; ++tried, id = nodes_[id].earlier_in_block) {
    if (!holds(nodes_[id].release, epoch, time_slice, thread)) continue;
    Knowledge heir = id;
    for (unsigned steps = 0; heir != 0 && heir <= knowledge && steps < kMaxHeirs; ++steps) {
      if (has_on_trunk(knowledge, heir)) return true;
      heir = nodes_[heir].first_heir;
    }
    is_open |= nodes_[id].first_heir != 0;
  }
  return is_open || id != 0 ? std::nullopt : std::optional(false);
}

bool Releases::covers(Knowledge knowledge, Epoch epoch, const TimeSlice& time_slice, uint32_t thread) {
  if (nodes_[knowledge].release.own <= epoch) return false;
  if (const std::optional<bool> known = covers_along_trunk(knowledge, epoch, time_slice, thread)) return *known;
  if (knowledge != root_) start_search(knowledge);
  const auto follows = [&](TaskId task) { return order_.precedes(time_slice.task, task, *clocks_.at(task)); };
  if (std::ranges::any_of(found_tasks_, follows)) return true;
  const auto [first, last] = time_slice.block == TimeSlice::kUnknownBlock
                                 ? std::pair(found_by_block_.begin(), found_by_block_.end())
                                 : found_by_block_.equal_range(time_slice.block);
  if (std::any_of(first, last,
                  [&](const auto& each) { return holds(nodes_[each.second].release, epoch, time_slice, thread); })) {
    return true;
  }
  // A node that is no later than the access cannot know of it.
  while (!frontier_.empty() && frontier_.top().first > epoch) {
    const Knowledge id = frontier_.top().second;
    frontier_.pop();
    const Node& node = nodes_[id];
    reach(node.release.inherited);
    reach(node.other);
    if (node.other != 0) continue;
    found_by_block_.emplace(node.release.block, id);
    if (std::ranges::count(found_tasks_, node.release.task) == 0) found_tasks_.push_back(node.release.task);
    if (holds(node.release, epoch, time_slice, thread) || follows(node.release.task)) return true;
  }
  return false;
}

}  // namespace lockstep::check
