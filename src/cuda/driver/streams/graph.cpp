#include "cuda/driver/streams/graph.h"

#include <algorithm>

#include "base/refusal.h"
#include "cuda/driver/observation.h"

namespace lockstep::driver {

Node& Node::from(CUgraphNode handle) { return pointee(reinterpret_cast<Node*>(handle)); }

CUgraphNodeType Node::type() const {
  if (std::holds_alternative<ChildGraph>(action)) return CU_GRAPH_NODE_TYPE_GRAPH;
  if (std::holds_alternative<RecordEvent>(action)) return CU_GRAPH_NODE_TYPE_EVENT_RECORD;
  if (std::holds_alternative<WaitForEvent>(action)) return CU_GRAPH_NODE_TYPE_WAIT_EVENT;
  if (std::holds_alternative<AllocateMemory>(action)) return CU_GRAPH_NODE_TYPE_MEM_ALLOC;
  if (std::holds_alternative<FreeMemory>(action)) return CU_GRAPH_NODE_TYPE_MEM_FREE;
  const Work& work = std::get<Work>(action);
  if (std::holds_alternative<Copy>(work)) return CU_GRAPH_NODE_TYPE_MEMCPY;
  if (std::holds_alternative<Fill>(work)) return CU_GRAPH_NODE_TYPE_MEMSET;
  if (std::holds_alternative<HostCall>(work)) return CU_GRAPH_NODE_TYPE_HOST;
  if (std::holds_alternative<Marker>(work)) return CU_GRAPH_NODE_TYPE_EMPTY;
  return CU_GRAPH_NODE_TYPE_KERNEL;
}

Graph::Graph(const Graph& other) {
  for (const Node& node : other.nodes_) add(node.action, node.dependencies).caller = node.caller;
}

Node& Graph::add(Action action, NodeIndices dependencies) {
  if (const auto* const node = std::get_if<FreeMemory>(&action)) require(freed_.insert(node->memory.get()).second);
  return nodes_.emplace_back(Node{this, nodes_.size(), std::move(action), std::move(dependencies),
                                  observer() ? observer()->note_caller() : 0});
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

NodeIndices Graph::order() const {
  std::vector<NodeIndices> dependents(nodes_.size());
  std::vector<size_t> unmet(nodes_.size());
  NodeIndices order;
  for (const Node& node : nodes_) {
    for (const size_t dependency : node.dependencies) dependents[dependency].push_back(node.index);
    unmet[node.index] = node.dependencies.size();
    if (node.dependencies.empty()) order.push_back(node.index);
  }
  for (size_t position = 0; position < order.size(); ++position) {
    for (const size_t dependent : dependents[order[position]]) {
      if (--unmet[dependent] == 0) order.push_back(dependent);
    }
  }
  require(order.size() == nodes_.size());
  return order;
}

bool Graph::has_memory_nodes() const {
  return std::ranges::any_of(nodes_, [](const Node& node) {
    return node.type() == CU_GRAPH_NODE_TYPE_MEM_ALLOC || node.type() == CU_GRAPH_NODE_TYPE_MEM_FREE;
  });
}

}  // namespace lockstep::driver
