#include "cuda/driver/streams/graph.h"

#include <algorithm>
#include <bit>

#include "base/immortal.h"
#include "base/refusal.h"
#include "cuda/driver/observation.h"

namespace lockstep::driver {
namespace {

struct AllGraphs {
  std::mutex mutex;
  std::unordered_map<CUgraph, std::weak_ptr<Graph>> by_handle;
  /// The graph that has each allocation's node.
  std::unordered_map<const GraphMemory*, const Graph*> allocators;
};

Action with_own_graphs(Action action) {
  if (auto* const child = std::get_if<ChildGraph>(&action)) child->graph = child->graph->clone();
  if (auto* const conditional = std::get_if<Conditional>(&action)) {
    for (std::shared_ptr<Graph>& body : conditional->bodies) body = body->clone();
  }
  return action;
}

}  // namespace

bool is_default(const CUgraphEdgeData& data) { return std::bit_cast<uint64_t>(data) == 0; }

Node& Node::from(CUgraphNode handle) {
  Node& node = pointee(reinterpret_cast<Node*>(handle));
  require_because(!node.is_destroyed, "that node has been destroyed");
  return node;
}

CUgraphNodeType Node::type() const {
  if (kind_of<ChildGraph>(action)) return CU_GRAPH_NODE_TYPE_GRAPH;
  if (kind_of<Conditional>(action)) return CU_GRAPH_NODE_TYPE_CONDITIONAL;
  if (kind_of<RecordEvent>(action)) return CU_GRAPH_NODE_TYPE_EVENT_RECORD;
  if (kind_of<WaitForEvent>(action)) return CU_GRAPH_NODE_TYPE_WAIT_EVENT;
  if (kind_of<AllocateMemory>(action)) return CU_GRAPH_NODE_TYPE_MEM_ALLOC;
  if (kind_of<FreeMemory>(action)) return CU_GRAPH_NODE_TYPE_MEM_FREE;
  if (kind_of<Copy>(action)) return CU_GRAPH_NODE_TYPE_MEMCPY;
  if (kind_of<Fill>(action)) return CU_GRAPH_NODE_TYPE_MEMSET;
  if (kind_of<HostCall>(action)) return CU_GRAPH_NODE_TYPE_HOST;
  if (kind_of<Marker>(action)) return CU_GRAPH_NODE_TYPE_EMPTY;
  if (kind_of<MemoryOperations>(action)) return CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
  return CU_GRAPH_NODE_TYPE_KERNEL;
}

std::span<const std::shared_ptr<Graph>> Node::nested() const {
  if (const auto* const child = kind_of<ChildGraph>(action)) return {&child->graph, 1};
  if (const auto* const conditional = kind_of<Conditional>(action)) return conditional->bodies;
  return {};
}

std::shared_ptr<Graph> Graph::create() {
  std::shared_ptr<Graph> graph(new Graph);
  AllGraphs& all = immortal<AllGraphs>();
  const std::scoped_lock lock(all.mutex);
  all.by_handle.emplace(graph->handle, graph);
  return graph;
}

std::shared_ptr<Graph> Graph::find(CUgraph handle) {
  AllGraphs& all = immortal<AllGraphs>();
  const std::scoped_lock lock(all.mutex);
  const auto found = all.by_handle.find(handle);
  std::shared_ptr<Graph> graph = found == all.by_handle.end() ? nullptr : found->second.lock();
  require(graph != nullptr);
  return graph;
}

Graph::~Graph() {
  AllGraphs& all = immortal<AllGraphs>();
  const std::scoped_lock lock(all.mutex);
  all.by_handle.erase(handle);
  for (const Node& node : nodes_) {
    const auto* const allocation = kind_of<AllocateMemory>(node.action);
    if (allocation && node.original == 0) all.allocators.erase(allocation->memory.get());
  }
}

std::shared_ptr<Graph> Graph::clone() const {
  std::shared_ptr<Graph> copy = create();
  for (const Node& node : nodes_) {
    copy->nodes_.push_back({.graph = copy.get(),
                            .index = node.index,
                            .dependencies = node.dependencies,
                            .dependents = node.dependents,
                            .caller = node.caller,
                            .original = node.id,
                            .is_destroyed = node.is_destroyed,
                            .attributes = node.attributes});
    copy->replace(copy->nodes_.back(), with_own_graphs(node.action));
  }
  copy->destroyed_ = destroyed_;
  copy->edge_data_ = edge_data_;
  copy->freed_ = freed_;
  copy->allocates_ = allocates_;
  copy->conditions = conditions;
  copy->user_objects = user_objects;
  return copy;
}

Node& Graph::add(Action action, const NodeIndices& dependencies) {
  AllGraphs& all = immortal<AllGraphs>();
  if (const auto* const node = kind_of<FreeMemory>(action)) {
    const std::scoped_lock lock(all.mutex);
    const auto allocator = all.allocators.find(node->memory.get());
    require_because(allocator == all.allocators.end() || !allocator->second->freed_.contains(node->memory.get()),
                    "the graph that allocates that memory also frees it");
    require_because(freed_.insert(node->memory.get()).second, "the graph frees that memory already");
  }
  if (const auto* const node = kind_of<AllocateMemory>(action)) {
    const std::scoped_lock lock(all.mutex);
    all.allocators[node->memory.get()] = this;
    allocates_ = true;
  }
  if (const auto* const node = kind_of<Conditional>(action)) node->condition->has_node = true;
  Node& node = nodes_.emplace_back(
      Node{.graph = this, .index = nodes_.size(), .caller = observer() ? observer()->note_caller() : 0});
  replace(node, std::move(action));
  node.dependencies = dependencies;
  for (const size_t dependency : dependencies) nodes_[dependency].dependents.push_back(node.index);
  return node;
}

void Graph::replace(Node& node, Action action) {
  node.action = std::move(action);
  for (const auto& graph : node.nested()) graph->parent = this;
  if (!node.nested().empty()) nests_.insert(node.index);
}

void Graph::destroy(Node& node) {
  while (!node.dependencies.empty()) disconnect(node.dependencies.back(), node.index);
  while (!node.dependents.empty()) disconnect(node.index, node.dependents.back());
  if (const auto* const conditional = kind_of<Conditional>(node.action)) conditional->condition->has_node = false;
  node.action = {};
  node.is_destroyed = true;
  ++destroyed_;
}

void Graph::connect(size_t from, size_t to, const CUgraphEdgeData& data) {
  require(from != to && std::ranges::count(nodes_[to].dependencies, from) == 0);
  nodes_[to].dependencies.push_back(from);
  nodes_[from].dependents.push_back(to);
  if (!is_default(data)) edge_data_[{from, to}] = data;
}

void Graph::disconnect(size_t from, size_t to) {
  require_because(std::erase(nodes_[to].dependencies, from) != 0, "the graph has no such edge");
  std::erase(nodes_[from].dependents, to);
  edge_data_.erase({from, to});
}

CUgraphEdgeData Graph::edge_data(size_t from, size_t to) const {
  const auto found = edge_data_.find({from, to});
  return found == edge_data_.end() ? CUgraphEdgeData{} : found->second;
}

size_t Graph::index_of(CUgraphNode handle) const {
  const Node& node = Node::from(handle);
  require_because(node.graph == this, "that node is in another graph");
  return node.index;
}

NodeIndices Graph::indices_of(const CUgraphNode* handles, size_t count) const {
  require(handles != nullptr || count == 0);
  NodeIndices indices;
  for (const auto& each : std::span(handles, count)) indices.push_back(index_of(each));
  require(std::set(indices.begin(), indices.end()).size() == count);
  return indices;
}

NodeIndices Graph::leaves() const {
  NodeIndices leaves;
  for (const Node& node : nodes()) {
    if (node.dependents.empty()) leaves.push_back(node.index);
  }
  return leaves;
}

NodeIndices Graph::order() const {
  std::vector<size_t> unmet(nodes_.size());
  NodeIndices order;
  for (const Node& node : nodes()) {
    unmet[node.index] = node.dependencies.size();
    if (node.dependencies.empty()) order.push_back(node.index);
  }
  for (size_t position = 0; position < order.size(); ++position) {
    const size_t first_ready = order.size();
    for (const size_t dependent : nodes_[order[position]].dependents) {
      if (--unmet[dependent] == 0) order.push_back(dependent);
    }
    std::ranges::sort(std::span(order).subspan(first_ready));
  }
  return order;
}

void Graph::visit(const std::function<void(const Graph&)>& action) const {
  action(*this);
  for (const size_t index : nests_) {
    for (const auto& graph : nodes_[index].nested()) graph->visit(action);
  }
}

bool Graph::has_memory_nodes() const {
  bool found = false;
  visit([&](const Graph& graph) { found |= graph.allocates_ || !graph.freed_.empty(); });
  return found;
}

bool Graph::is_unique() const {
  bool has_conditions = false;
  visit([&](const Graph& graph) { has_conditions |= !graph.conditions.empty(); });
  return has_conditions || has_memory_nodes();
}

}  // namespace lockstep::driver
