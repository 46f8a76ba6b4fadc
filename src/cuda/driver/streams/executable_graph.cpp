#include "cuda/driver/streams/executable_graph.h"

#include <algorithm>

#include "base/refusal.h"
#include "cuda/driver/context.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/graph_pairing.h"
#include "cuda/driver/streams/stream.h"

namespace lockstep::driver {
namespace {

/// A GPU runs a body with no help from the host.
std::optional<Flaw> find_flaw_in_body(const Node& node) {
  constexpr std::array kAllowed = {CU_GRAPH_NODE_TYPE_KERNEL, CU_GRAPH_NODE_TYPE_MEMCPY,
                                   CU_GRAPH_NODE_TYPE_MEMSET, CU_GRAPH_NODE_TYPE_EMPTY,
                                   CU_GRAPH_NODE_TYPE_GRAPH,  CU_GRAPH_NODE_TYPE_CONDITIONAL};
  if (std::ranges::count(kAllowed, node.type()) == 0) {
    return Flaw{CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED, node.handle(),
                "a conditional node's body can have only kernels, copies, fills and graphs of those"};
  }
  if (const auto* const copy = kind_of<Copy>(node.action); copy && copy->is_pageable) {
    return Flaw{CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED, node.handle(),
                "a conditional node's body cannot copy to or from pageable memory"};
  }
  return std::nullopt;
}

std::optional<Flaw> find_flaw(const Graph& graph, bool is_in_body) {
  if (const NodeIndices order = graph.order(); order.size() != graph.size()) {
    const std::set<size_t> reached(order.begin(), order.end());
    auto nodes = graph.nodes();
    const auto stuck = std::ranges::find_if(nodes, [&](const Node& node) { return !reached.contains(node.index); });
    return Flaw{CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE, stuck->handle(), "the graph's edges form a cycle"};
  }
  for (const Node& node : graph.nodes()) {
    if (const std::optional<Flaw> flaw = is_in_body ? find_flaw_in_body(node) : std::nullopt) return flaw;
    for (const auto& nested : node.nested()) {
      if (const std::optional<Flaw> flaw = find_flaw(*nested, is_in_body || kind_of<Conditional>(node.action)))
        return flaw;
    }
  }
  if (!std::ranges::all_of(graph.conditions | std::views::values, &Condition::has_node))
    return Flaw{CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED, nullptr, "a conditional handle has no node"};
  return std::nullopt;
}

void index_nodes(Graph& graph, std::unordered_map<uint64_t, Node*>& by_original) {
  by_original.reserve(by_original.size() + graph.size());
  for (Node& node : graph.nodes()) {
    by_original.emplace(node.original, &node);
    for (const auto& nested : node.nested()) index_nodes(*nested, by_original);
  }
}

}  // namespace

std::optional<Flaw> find_flaw(const Graph& graph) { return find_flaw(graph, /*is_in_body=*/false); }

ExecutableGraph::Plan::Plan(const Graph& graph, bool is_body) : is_body(is_body) {
  start_sequence();
  AssignDefaults defaults;
  const auto objects = std::make_shared<std::vector<UserReferences>>();
  if (!is_body) {
    graph.visit([&](const Graph& each) {
      std::ranges::copy(each.conditions | std::views::values, std::back_inserter(defaults.conditions));
      if (!each.user_objects.empty()) objects->push_back(each.user_objects);
    });
  }
  const NodeIndices ends = append(graph, defaults.conditions.empty() ? NodeIndices() : append_work(defaults, {}));
  if (!objects->empty()) append_work(Marker{.held = objects}, {ends});
}

void ExecutableGraph::Plan::start_sequence() {
  steps.emplace_back(std::make_shared<Sequence>(Sequence{{}, nodes, nodes->size()}));
}

NodeIndices ExecutableGraph::Plan::append_work(Work work, observe::GraphNode node) {
  const bool needs_host = !is_body && std::holds_alternative<Copy>(work) && std::get<Copy>(work).needs_host;
  if (auto* const kernel = std::get_if<KernelRun>(&work)) kernel->is_in_graph = true;
  std::get<std::shared_ptr<Sequence>>(steps.back())->steps.push_back(std::move(work));
  nodes->push_back(std::move(node));
  if (needs_host) {
    steps.emplace_back(HostWaits{});
    start_sequence();
  }
  return {nodes->size() - 1};
}

NodeIndices ExecutableGraph::Plan::append(const Action& action, const observe::GraphNode& node) {
  return std::visit(
      Overloaded{
          [&](const Work& work) { return append_work(work, node); },
          [&](const ChildGraph& child) { return append(*child.graph, node.after); },
          [&](const Conditional& conditional) {
            Branch branch = {.condition = conditional.condition, .kind = conditional.kind};
            for (const auto& body : conditional.bodies)
              branch.bodies.push_back(std::get<std::shared_ptr<Sequence>>(Plan(*body, /*is_body=*/true).steps.front()));
            return append_work(std::move(branch), node);
          },
          [&](const AllocateMemory& allocation) {
            allocated.insert(allocation.memory);
            most_bytes = std::max(most_bytes, bytes += allocation.memory->bytes);
            return append_work(Marker{.held = allocation.memory, .lends = allocation.memory->start()}, node);
          },
          [&](const FreeMemory& release) {
            if (allocated.erase(release.memory) != 0) {
              bytes -= release.memory->bytes;
            } else {
              freed.insert(release.memory);
            }
            return append_work(Marker{.held = release.memory, .takes_back = release.memory->start()}, node);
          },
          [&](const auto& event) {
            steps.emplace_back(event);
            start_sequence();
            return node.after;
          },
      },
      action);
}

NodeIndices ExecutableGraph::Plan::append(const Graph& graph, const NodeIndices& after) {
  std::vector<NodeIndices> ends(graph.end_index());
  const auto ends_of = [&](const NodeIndices& indices) {
    std::set<size_t> all;
    for (const size_t index : indices) all.insert(ends[index].begin(), ends[index].end());
    return indices.empty() ? after : NodeIndices(all.begin(), all.end());
  };
  for (const size_t index : graph.order()) {
    const Node& node = graph[index];
    const observe::GraphNode observed = {ends_of(node.dependencies), node.caller};
    ends[index] = node.is_enabled ? append(node.action, observed) : append_work(Marker{}, observed);
  }
  return ends_of(graph.leaves());
}

ExecutableGraph::ExecutableGraph(const Graph& graph, bool frees_on_launch)
    : frees_on_launch(frees_on_launch), graph_(graph.clone()), plan_(std::in_place, *graph_) {}

void ExecutableGraph::prepare(const Stream& stream) {
  if (!plan_) plan_.emplace(*graph_);
  if (plan_->most_bytes == 0) return;
  uint64_t needed = plan_->most_bytes;
  for (const auto& memory : plan_->allocated) needed -= memory->is_allocated() ? memory->bytes : 0;
  make_room_for_graph(Context::from(stream.timeline.context).ordinal, needed);
}

void ExecutableGraph::upload(const Stream& stream) {
  const std::scoped_lock lock(mutex_);
  prepare(stream);
}

void ExecutableGraph::launch(Stream& stream) {
  const std::scoped_lock lock(mutex_);
  prepare(stream);
  for (const auto& memory : plan_->allocated) {
    require_because(frees_on_launch || !memory->is_allocated(), "what its last launch allocated has not been freed");
  }
  for (const auto& memory : plan_->freed) memory->free();
  for (const auto& memory : plan_->allocated) memory->allocate();
  for (const auto& step : plan_->steps) {
    std::visit(
        Overloaded{
            [&](const std::shared_ptr<Sequence>& work) { last_launch_ = stream.submit_after(last_launch_, work); },
            [&](Plan::HostWaits) { host_wait_quietly(last_launch_); },
            [&](const RecordEvent& node) { stream.record(*node.event); },
            [&](const WaitForEvent& node) { stream.wait_for_last_record(*node.event); },
        },
        step);
  }
}

CUgraphExecUpdateResultInfo ExecutableGraph::take_work(Graph& own, const Graph& next) {
  const Pairs pairs = pair_graphs(own, next);
  if (pairs.outcome.result != CU_GRAPH_EXEC_UPDATE_SUCCESS) return pairs.outcome;
  for (const auto& [node, model] : pairs.nodes) {
    if (auto* const conditional = std::get_if<Conditional>(&node->action))
      conditional->condition = model->as<Conditional>().condition;
    if (node->nested().empty()) node->action = model->action;
  }
  for (const auto& [graph, model] : pairs.graphs) {
    graph->conditions = model->conditions;
    graph->user_objects = model->user_objects;
  }
  plan_.reset();
  return pairs.outcome;
}

CUgraphExecUpdateResultInfo ExecutableGraph::update(const Graph& graph) {
  if (const std::optional<Flaw> flaw = graph.is_unique() ? find_flaw(graph) : std::nullopt)
    return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED, .errorNode = flaw->node};
  const std::scoped_lock lock(mutex_);
  return take_work(*graph_, graph);
}

Node& ExecutableGraph::own(const Node& original) {
  if (nodes_.empty()) index_nodes(*graph_, nodes_);
  const auto found = nodes_.find(original.id);
  require_because(found != nodes_.end(), "that node was not in the graph when it was instantiated");
  return *found->second;
}

void ExecutableGraph::change(const Node& original, const std::function<Action(const Node&)>& make) {
  const std::scoped_lock lock(mutex_);
  Node& node = own(original);
  Action action = make(node);
  if (const auto* const child = kind_of<ChildGraph>(action)) {
    require(take_work(*node.as<ChildGraph>().graph, *child->graph).result == CU_GRAPH_EXEC_UPDATE_SUCCESS,
            CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    return;
  }
  require_because(may_become(node.action, action),
                  "once instantiated, a batch, or a copy or fill of several rows, keeps its shape");
  node.action = std::move(action);
  plan_.reset();
}

Node& ExecutableGraph::switchable(const Node& original) {
  Node& node = own(original);
  require_because(node.type() <= CU_GRAPH_NODE_TYPE_MEMSET, "only kernels, copies and fills can be disabled");
  return node;
}

bool ExecutableGraph::is_enabled(const Node& original) {
  const std::scoped_lock lock(mutex_);
  return switchable(original).is_enabled;
}

void ExecutableGraph::set_enabled(const Node& original, bool is_enabled) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(switchable(original).is_enabled, is_enabled) != is_enabled) plan_.reset();
}

}  // namespace lockstep::driver
