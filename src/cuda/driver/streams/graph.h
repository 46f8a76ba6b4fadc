#pragma once

#include <cuda.h>

#include <deque>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <span>
#include <variant>
#include <vector>

#include "cuda/driver/handles.h"
#include "cuda/driver/launch_attributes.h"
#include "cuda/driver/streams/conditions.h"
#include "cuda/driver/streams/graph_memory.h"
#include "cuda/driver/streams/user_objects.h"
#include "cuda/driver/streams/work.h"

namespace lockstep::driver {

class Event;
class Graph;
class Stream;

/// Nodes are known within their graph by the order in which they were added.
using NodeIndices = std::vector<size_t>;

struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct Conditional {
  std::shared_ptr<Condition> condition;
  CUgraphConditionalNodeType kind;
  std::vector<std::shared_ptr<Graph>> bodies;
  /// The program keeps a pointer to these.
  std::vector<CUgraph> handles;
};

struct RecordEvent {
  std::shared_ptr<Event> event;
  CUevent handle;
};

struct WaitForEvent {
  std::shared_ptr<Event> event;
  CUevent handle;
};

struct AllocateMemory {
  std::shared_ptr<GraphMemory> memory;
};

struct FreeMemory {
  std::shared_ptr<GraphMemory> memory;
};

using Action = std::variant<Work, ChildGraph, Conditional, RecordEvent, WaitForEvent, AllocateMemory, FreeMemory>;

/// Null unless it is that kind of action or of work.
template <class Kind>
const Kind* kind_of(const Action& action) {
  if constexpr (std::is_constructible_v<Work, Kind>) {
    return std::get_if<Kind>(std::get_if<Work>(&action));
  } else {
    return std::get_if<Kind>(&action);
  }
}

struct Node {
  Graph* graph;
  size_t index;
  Action action;
  /// In the order in which their edges were added.
  NodeIndices dependencies, dependents;
  /// See observe::GraphNode.
  uint32_t caller = 0;
  uint64_t id = unique_id();
  /// The id of the node that it is a copy of.
  uint64_t original = 0;
  /// Only an executable graph disables nodes.
  bool is_enabled = true;
  /// It keeps its index, so that the others keep theirs.
  bool is_destroyed = false;
  LaunchAttributes attributes;
  /// A kernel's, as the program was last shown them. It may edit them and hand them back, again and again.
  std::vector<std::byte> shown_arguments;
  std::vector<void*> shown_addresses;

  static Node& from(CUgraphNode handle);
  CUgraphNode handle() const { return reinterpret_cast<CUgraphNode>(const_cast<Node*>(this)); }
  CUgraphNodeType type() const;
  /// A child graph, or a conditional node's bodies.
  std::span<const std::shared_ptr<Graph>> nested() const;

  /// Refuses a node of another kind.
  template <class Kind>
  const Kind& as() const {
    return pointee(kind_of<Kind>(action));
  }
};

/// As in CUDA, only one thread at a time may use a graph.
class Graph {
 public:
  static std::shared_ptr<Graph> create();
  /// Any that still exists, whether the program, a node or a capture owns it.
  static std::shared_ptr<Graph> find(CUgraph handle);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  /// With copies of the graphs in it. Nodes keep their indices.
  std::shared_ptr<Graph> clone() const;

  auto nodes() { return nodes_ | std::views::filter(is_live); }
  auto nodes() const { return nodes_ | std::views::filter(is_live); }
  size_t size() const { return nodes_.size() - destroyed_; }
  /// More than any index.
  size_t end_index() const { return nodes_.size(); }
  Node& operator[](size_t index) { return nodes_[index]; }
  const Node& operator[](size_t index) const { return nodes_[index]; }

  /// Refuses a second free of the same memory.
  Node& add(Action action, const NodeIndices& dependencies);
  void replace(Node& node, Action action);
  void destroy(Node& node);

  void connect(size_t from, size_t to, const CUgraphEdgeData& data = {});
  void disconnect(size_t from, size_t to);
  /// It can only let a node start early, so it is kept for the program and has no effect.
  CUgraphEdgeData edge_data(size_t from, size_t to) const;

  /// These refuse a node of another graph, and one that is named twice.
  size_t index_of(CUgraphNode handle) const;
  NodeIndices indices_of(const CUgraphNode* handles, size_t count) const;

  /// The nodes that nothing depends on.
  NodeIndices leaves() const;

  /// The nodes in an order that respects the edges. Those in or after a cycle are left out.
  NodeIndices order() const;

  /// Calls it for this graph and for each in it, at any depth.
  void visit(const std::function<void(const Graph&)>& action) const;

  /// It allocates or frees memory, or a graph in it does.
  bool has_memory_nodes() const;
  /// It has such nodes or a condition, which copies could not share.
  bool is_unique() const;

  const CUgraph handle = reinterpret_cast<CUgraph>(unique_id());
  /// The graph that has it in a node.
  const Graph* parent = nullptr;
  bool is_being_captured = false;
  /// Those that were made for it, and that it or a graph in it may use.
  std::map<CUgraphConditionalHandle, std::shared_ptr<Condition>> conditions;
  UserReferences user_objects;
  /// Lives as long as the executable graph that was last made from this one.
  std::weak_ptr<const void> instance;

 private:
  Graph() = default;

  static bool is_live(const Node& node) { return !node.is_destroyed; }

  std::deque<Node> nodes_;
  size_t destroyed_ = 0;
  std::map<std::pair<size_t, size_t>, CUgraphEdgeData> edge_data_;
  std::set<const GraphMemory*> freed_;
  bool allocates_ = false;
  /// The nodes that have had graphs in them.
  std::set<size_t> nests_;
};

/// An edge with such data is an ordinary one.
bool is_default(const CUgraphEdgeData& data);

}  // namespace lockstep::driver
