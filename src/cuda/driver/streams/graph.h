#pragma once

#include <cuda.h>

#include <deque>
#include <memory>
#include <set>
#include <variant>
#include <vector>

#include "cuda/driver/streams/graph_memory.h"
#include "cuda/driver/streams/work.h"

namespace lockstep::driver {

class Event;
class Graph;
class Stream;

/// Nodes are known within their graph by the order in which they were added.
using NodeIndices = std::vector<size_t>;

/// A copy, which nothing changes.
struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct RecordEvent {
  std::shared_ptr<Event> event;
};

struct WaitForEvent {
  std::shared_ptr<Event> event;
};

struct AllocateMemory {
  std::shared_ptr<GraphMemory> memory;
};

struct FreeMemory {
  std::shared_ptr<GraphMemory> memory;
};

using Action = std::variant<Work, ChildGraph, RecordEvent, WaitForEvent, AllocateMemory, FreeMemory>;

struct Node {
  Graph* graph;
  size_t index;
  Action action;
  NodeIndices dependencies;
  /// See observe::GraphNode.
  uint32_t caller = 0;

  static Node& from(CUgraphNode handle);
  CUgraphNode handle() { return reinterpret_cast<CUgraphNode>(this); }
  CUgraphNodeType type() const;
};

/// As in CUDA, only one thread at a time may use a graph.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph& other);
  Graph& operator=(const Graph&) = delete;

  std::deque<Node>& nodes() { return nodes_; }
  const std::deque<Node>& nodes() const { return nodes_; }

  /// Refuses a second free of the same memory.
  Node& add(Action action, NodeIndices dependencies);

  /// Refuses a node of another graph.
  size_t index_of(CUgraphNode handle) const;

  /// The nodes that nothing depends on.
  NodeIndices leaves() const;

  /// All nodes, in an order that respects the edges. Refuses a cycle.
  NodeIndices order() const;

  bool has_memory_nodes() const;

  /// Lives as long as the executable graph that was last made from this one.
  std::weak_ptr<const void> instance;

 private:
  std::deque<Node> nodes_;
  std::set<const GraphMemory*> freed_;
};

}  // namespace lockstep::driver
