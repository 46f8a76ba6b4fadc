#pragma once

#include <cuda.h>

#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "driver/queue.h"
#include "driver/work.h"

namespace lockstep::driver {

class Graph;
class Stream;

/// Nodes are known within their graph by the order in which they were added.
using NodeIndices = std::vector<size_t>;

struct Node {
  Graph* graph;
  size_t index;
  Work work;
  NodeIndices dependencies;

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

  Node& add(Work work, NodeIndices dependencies);

  /// Refuses a node of another graph.
  size_t index_of(CUgraphNode handle) const;

  /// The nodes that nothing depends on.
  NodeIndices leaves() const;

  /// The work of all nodes, in an order that respects the edges. Refuses a cycle.
  std::shared_ptr<const Sequence> sequence() const;

 private:
  std::deque<Node> nodes_;
};

/// A copy of a graph that can be launched. Its nodes run one after another, each on all cores.
class ExecutableGraph {
 public:
  explicit ExecutableGraph(const Graph& graph);

  /// Runs after its own earlier launches, in whichever stream they were.
  void launch(Stream& stream);

  /// Takes the work of a graph of the same shape, or says how the shapes differ and changes nothing.
  CUgraphExecUpdateResultInfo update(Graph& graph);

  /// `original` is in the graph that this was made from.
  void set_kernel(const Node& original, KernelRun kernel);

 private:
  std::mutex mutex_;
  const Graph* const original_;
  Graph graph_;
  /// Null after a change, until the next launch.
  std::shared_ptr<const Sequence> sequence_;
  Point last_launch_;
};

}  // namespace lockstep::driver
