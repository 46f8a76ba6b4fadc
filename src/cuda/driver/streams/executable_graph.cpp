#include "cuda/driver/streams/executable_graph.h"

#include "base/refusal.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/stream.h"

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

/// A fill of several rows may only move or change its value, and such a copy may not change at all.
bool may_become(const Work& work, const Work& next) {
  if (const auto* const fill = std::get_if<Fill>(&work)) {
    const Fill& other = std::get<Fill>(next);
    return (is_one_row(fill->extent) && is_one_row(other.extent)) ||
           (is_same(fill->extent, other.extent) && fill->to.pitch == other.to.pitch &&
            fill->element_bytes == other.element_bytes);
  }
  if (const auto* const copy = std::get_if<Copy>(&work)) {
    const Copy& other = std::get<Copy>(next);
    return (is_one_row(copy->extent) && is_one_row(other.extent)) ||
           (is_same(copy->extent, other.extent) && is_same(copy->to, other.to) && is_same(copy->from, other.from));
  }
  return true;
}

/// Finds the node of `own` that each node of `next` stands for. Nodes that nothing depends on pair in the order in
/// which they were added, and the dependencies of a pair in the order of their edges.
class Pairing {
 public:
  Pairing(const Graph& own, Graph& next)
      : own_(own), next_(next), partners_(next.nodes().size(), kUnpaired), taken_(own.nodes().size()) {}

  Outcome find() {
    if (own_.nodes().size() != next_.nodes().size()) return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
    NodeIndices own_leaves = own_.leaves(), leaves = next_.leaves();
    for (; !leaves.empty(); leaves.pop_back(), own_leaves.pop_back()) {
      if (own_leaves.empty())
        return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, .errorNode = handle(leaves.back())};
      pair(own_leaves.back(), leaves.back());
    }
    // Comparing a pair adds more.
    for (size_t position = 0; position < paired_.size(); ++position) {  // NOLINT(modernize-loop-convert)
      const size_t index = paired_[position];
      if (const Outcome outcome = compare(own_.nodes()[partners_[index]], next_.nodes()[index]); outcome.result)
        return outcome;
    }
    const bool is_whole = paired_.size() == partners_.size();
    return {.result = is_whole ? CU_GRAPH_EXEC_UPDATE_SUCCESS : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  }

  size_t partner_of(const Node& node) const { return partners_[node.index]; }

 private:
  CUgraphNode handle(size_t index) const { return next_.nodes()[index].handle(); }

  /// False if either has another partner.
  bool pair(size_t own, size_t index) {
    if (partners_[index] != kUnpaired || taken_[own]) return partners_[index] == own;
    partners_[index] = own;
    taken_[own] = true;
    paired_.push_back(index);
    return true;
  }

  Outcome compare(const Node& own, Node& node) {
    if (node.dependencies.size() != own.dependencies.size())
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, .errorNode = node.handle()};
    if (node.type() != own.type())
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, .errorNode = node.handle()};
    for (size_t edge = 0; edge < own.dependencies.size(); ++edge) {
      if (!pair(own.dependencies[edge], node.dependencies[edge]))
        return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node.handle(), handle(node.dependencies[edge])};
    }
    if (const auto* const child = std::get_if<ChildGraph>(&own.action))
      return Pairing(*child->graph, *std::get<ChildGraph>(node.action).graph).find();
    if (const auto* const work = std::get_if<Work>(&own.action);
        work && !may_become(*work, std::get<Work>(node.action)))
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, .errorNode = node.handle()};
    return {};
  }

  const Graph& own_;
  Graph& next_;
  NodeIndices partners_;
  std::vector<bool> taken_;
  /// Nodes of `next`, in the order in which they found their partners.
  NodeIndices paired_;
};

}  // namespace

ExecutableGraph::Plan::Plan(const Graph& graph) {
  start_sequence();
  append(graph, {});
}

void ExecutableGraph::Plan::start_sequence() {
  steps.emplace_back(std::make_shared<Sequence>(Sequence{{}, nodes, nodes->size()}));
}

NodeIndices ExecutableGraph::Plan::append(Work work, observe::GraphNode node) {
  const bool needs_host = std::holds_alternative<Copy>(work) && std::get<Copy>(work).needs_host;
  std::get<std::shared_ptr<Sequence>>(steps.back())->steps.push_back(std::move(work));
  nodes->push_back(std::move(node));
  if (needs_host) {
    steps.emplace_back(HostWaits{});
    start_sequence();
  }
  return {nodes->size() - 1};
}

NodeIndices ExecutableGraph::Plan::append(const Graph& graph, const NodeIndices& after) {
  std::vector<NodeIndices> ends(graph.nodes().size());
  const auto ends_of = [&](const NodeIndices& indices) {
    std::set<size_t> all;
    for (const size_t index : indices) all.insert(ends[index].begin(), ends[index].end());
    return indices.empty() ? after : NodeIndices(all.begin(), all.end());
  };
  for (const size_t index : graph.order()) {
    const Node& node = graph.nodes()[index];
    const observe::GraphNode observed = {ends_of(node.dependencies), node.caller};
    ends[index] =
        std::visit(Overloaded{
                       [&](const Work& work) { return append(work, observed); },
                       [&](const ChildGraph& child) { return append(*child.graph, observed.after); },
                       [&](const AllocateMemory& action) {
                         allocated.insert(action.memory);
                         return append(Marker{.held = action.memory, .lends = action.memory->start()}, observed);
                       },
                       [&](const FreeMemory& action) {
                         if (allocated.erase(action.memory) == 0) freed.insert(action.memory);
                         return append(Marker{.held = action.memory, .takes_back = action.memory->start()}, observed);
                       },
                       [&](const auto& event) {
                         steps.emplace_back(event);
                         start_sequence();
                         return observed.after;
                       },
                   },
                   node.action);
  }
  return ends_of(graph.leaves());
}

ExecutableGraph::ExecutableGraph(const Graph& graph, bool frees_on_launch)
    : original_(&graph), frees_on_launch_(frees_on_launch), graph_(graph), plan_(graph) {}

void ExecutableGraph::launch(Stream& stream) {
  const std::scoped_lock lock(mutex_);
  if (!plan_) plan_.emplace(graph_);
  for (const auto& memory : plan_->allocated) {
    require_because(frees_on_launch_ || !memory->is_allocated(), "what its last launch allocated has not been freed");
  }
  for (const auto& memory : plan_->freed) memory->free();
  for (const auto& memory : plan_->allocated) memory->allocate();
  for (const auto& step : plan_->steps) {
    std::visit(
        Overloaded{
            [&](const std::shared_ptr<Sequence>& work) { last_launch_ = stream.submit_after(last_launch_, work); },
            [&](Plan::HostWaits) { host_wait_quietly(last_launch_); },
            [&](const RecordEvent& node) { stream.record(*node.event); },
            [&](const WaitForEvent& node) { stream.wait_for(node.event->record().point); },
        },
        step);
  }
}

CUgraphExecUpdateResultInfo ExecutableGraph::update(Graph& graph) {
  const std::scoped_lock lock(mutex_);
  Pairing pairing(graph_, graph);
  if (const Outcome outcome = pairing.find(); outcome.result != CU_GRAPH_EXEC_UPDATE_SUCCESS) return outcome;
  for (const Node& node : graph.nodes()) graph_.nodes()[pairing.partner_of(node)].action = node.action;
  plan_.reset();
  return {.result = CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

void ExecutableGraph::set_kernel(const Node& original, KernelRun kernel) {
  const std::scoped_lock lock(mutex_);
  require(original.graph == original_ && original.index < graph_.nodes().size());
  Node& node = graph_.nodes()[original.index];
  require(node.type() == CU_GRAPH_NODE_TYPE_KERNEL);
  node.action = Work(std::move(kernel));
  plan_.reset();
}

}  // namespace lockstep::driver
