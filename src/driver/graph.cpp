#include "driver/graph.h"

#include <algorithm>

#include "driver/stream.h"
#include "support/refusal.h"

namespace lockstep::driver {

Node& Node::from(CUgraphNode handle) { return pointee(reinterpret_cast<Node*>(handle)); }

CUgraphNodeType Node::type() const {
  if (std::holds_alternative<KernelRun>(work) || std::holds_alternative<abi::LibraryCall>(work))
    return CU_GRAPH_NODE_TYPE_KERNEL;
  if (std::holds_alternative<Copy>(work)) return CU_GRAPH_NODE_TYPE_MEMCPY;
  if (std::holds_alternative<Fill>(work)) return CU_GRAPH_NODE_TYPE_MEMSET;
  if (std::holds_alternative<HostCall>(work)) return CU_GRAPH_NODE_TYPE_HOST;
  if (std::holds_alternative<Marker>(work)) return CU_GRAPH_NODE_TYPE_EMPTY;
  return CU_GRAPH_NODE_TYPE_GRAPH;
}

Graph::Graph(const Graph& other) {
  for (const Node& node : other.nodes_) add(node.work, node.dependencies);
}

Node& Graph::add(Work work, NodeIndices dependencies) {
  return nodes_.emplace_back(Node{this, nodes_.size(), std::move(work), std::move(dependencies)});
}

size_t Graph::index_of(CUgraphNode handle) const {
  const Node& node = Node::from(handle);
  require(node.graph == this);
  return node.index;
}

NodeIndices Graph::leaves() const {
  std::vector<bool> needed(nodes_.size());
  for (const Node& node : nodes_) {
    for (const size_t dependency : node.dependencies) needed[dependency] = true;
  }
  NodeIndices leaves;
  for (const Node& node : nodes_) {
    if (!needed[node.index]) leaves.push_back(node.index);
  }
  return leaves;
}

std::shared_ptr<const Sequence> Graph::sequence() const {
  std::vector<NodeIndices> dependents(nodes_.size());
  std::vector<size_t> unmet(nodes_.size());
  NodeIndices order;
  for (const Node& node : nodes_) {
    for (const size_t dependency : node.dependencies) dependents[dependency].push_back(node.index);
    unmet[node.index] = node.dependencies.size();
    if (node.dependencies.empty()) order.push_back(node.index);
  }
  auto sequence = std::make_shared<Sequence>();
  for (size_t position = 0; position < order.size(); ++position) {
    sequence->steps.push_back(nodes_[order[position]].work);
    for (const size_t dependent : dependents[order[position]]) {
      if (--unmet[dependent] == 0) order.push_back(dependent);
    }
  }
  require(order.size() == nodes_.size());
  return sequence;
}

ExecutableGraph::ExecutableGraph(const Graph& graph) : original_(&graph), graph_(graph), sequence_(graph.sequence()) {}

void ExecutableGraph::launch(Stream& stream) {
  const std::scoped_lock lock(mutex_);
  if (!sequence_) sequence_ = graph_.sequence();
  last_launch_ = stream.submit(sequence_, last_launch_);
}

CUgraphExecUpdateResultInfo ExecutableGraph::update(Graph& graph) {
  const std::scoped_lock lock(mutex_);
  if (graph.nodes().size() != graph_.nodes().size()) return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  for (Node& node : graph.nodes()) {
    const Node& own = graph_.nodes()[node.index];
    if (node.dependencies != own.dependencies) {
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, .errorNode = node.handle()};
    }
    if (node.type() != own.type()) {
      return {.result = CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, .errorNode = node.handle()};
    }
  }
  for (const Node& node : graph.nodes()) graph_.nodes()[node.index].work = node.work;
  sequence_ = nullptr;
  return {.result = CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

void ExecutableGraph::set_kernel(const Node& original, KernelRun kernel) {
  const std::scoped_lock lock(mutex_);
  require(original.graph == original_ && original.index < graph_.nodes().size());
  Node& node = graph_.nodes()[original.index];
  require(node.type() == CU_GRAPH_NODE_TYPE_KERNEL);
  node.work = std::move(kernel);
  sequence_ = nullptr;
}

}  // namespace lockstep::driver
