#include "cuda/driver/streams/graph_pairing.h"

#include <algorithm>

namespace lockstep::driver {
namespace {

using Outcome = CUgraphExecUpdateResultInfo;

constexpr size_t kUnpaired = SIZE_MAX;

bool is_one_row(const Extent& extent) { return extent.height == 1 && extent.depth == 1; }

bool is_same(const Extent& a, const Extent& b) {
  return a.width == b.width && a.height == b.height && a.depth == b.depth;
}

bool is_same(const PitchedPointer& a, const PitchedPointer& b) {
  return a.start == b.start && a.pitch == b.pitch && a.slice_pitch == b.slice_pitch;
}

class Pairing {
 public:
  Pairing(Graph& own, const Graph& next, Pairs& pairs)
      : own_(own), next_(next), pairs_(pairs), partners_(next.end_index(), kUnpaired), taken_(own.end_index()) {}

  Outcome find() {
    if (own_.size() != next_.size()) return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
    pairs_.graphs.emplace_back(&own_, &next_);
    NodeIndices own_leaves = own_.leaves(), leaves = next_.leaves();
    for (; !leaves.empty(); leaves.pop_back(), own_leaves.pop_back()) {
      if (own_leaves.empty())
        return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, .errorNode = next_[leaves.back()].handle()};
      pair(own_leaves.back(), leaves.back());
    }
    // Comparing a pair adds more.
    for (size_t position = 0; position < paired_.size(); ++position) {  // NOLINT(modernize-loop-convert)
      const size_t index = paired_[position];
      if (const Outcome outcome = compare(own_[partners_[index]], next_[index]); outcome.result) return outcome;
    }
    const bool is_whole = paired_.size() == next_.size();
    return {.result = is_whole ? CU_GRAPH_EXEC_UPDATE_SUCCESS : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  }

 private:
  /// False if either has another partner.
  bool pair(size_t own, size_t index) {
    if (partners_[index] != kUnpaired || taken_[own]) return partners_[index] == own;
    partners_[index] = own;
    taken_[own] = true;
    paired_.push_back(index);
    pairs_.nodes.emplace_back(&own_[own], &next_[index]);
    return true;
  }

  Outcome compare(const Node& own, const Node& node) {
    if (node.dependencies.size() != own.dependencies.size())
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, .errorNode = node.handle()};
    if (node.type() != own.type())
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, .errorNode = node.handle()};
    for (size_t edge = 0; edge < own.dependencies.size(); ++edge) {
      if (!pair(own.dependencies[edge], node.dependencies[edge]))
        return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node.handle(), next_[node.dependencies[edge]].handle()};
    }
    if (const auto* const conditional = kind_of<Conditional>(own.action);
        conditional &&
        (conditional->kind != node.as<Conditional>().kind || own.nested().size() != node.nested().size()))
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED, .errorNode = node.handle()};
    for (size_t index = 0; index < own.nested().size(); ++index) {
      if (const Outcome outcome = Pairing(*own.nested()[index], *node.nested()[index], pairs_).find(); outcome.result)
        return outcome;
    }
    if (!may_become(own.action, node.action))
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, .errorNode = node.handle()};
    return {};
  }

  Graph& own_;
  const Graph& next_;
  Pairs& pairs_;
  NodeIndices partners_;
  std::vector<bool> taken_;
  /// Nodes of `next`, in the order in which they found their partners.
  NodeIndices paired_;
};

}  // namespace

Pairs pair_graphs(Graph& own, const Graph& next) {
  Pairs pairs;
  pairs.outcome = Pairing(own, next, pairs).find();
  return pairs;
}

bool may_become(const Action& action, const Action& next) {
  if (const auto* const batch = kind_of<MemoryOperations>(action)) {
    const auto type = [](const CUstreamBatchMemOpParams& each) { return each.operation; };
    return std::ranges::equal(batch->all, kind_of<MemoryOperations>(next)->all, {}, type, type);
  }
  if (const auto* const fill = kind_of<Fill>(action)) {
    const Fill& other = *kind_of<Fill>(next);
    return (is_one_row(fill->extent) && is_one_row(other.extent)) ||
           (is_same(fill->extent, other.extent) && fill->to.pitch == other.to.pitch &&
            fill->element_bytes == other.element_bytes);
  }
  if (const auto* const copy = kind_of<Copy>(action)) {
    const Copy& other = *kind_of<Copy>(next);
    return (is_one_row(copy->extent) && is_one_row(other.extent)) ||
           (is_same(copy->extent, other.extent) && is_same(copy->to, other.to) && is_same(copy->from, other.from));
  }
  return true;
}

}  // namespace lockstep::driver
