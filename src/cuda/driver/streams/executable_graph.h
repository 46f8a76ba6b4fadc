#pragma once

#include <cuda.h>

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "cuda/driver/streams/graph.h"
#include "cuda/driver/streams/queue.h"

namespace lockstep::driver {

/// Why a graph cannot be instantiated.
struct Flaw {
  CUgraphInstantiateResult result;
  CUgraphNode node;
  const char* reason;
};

std::optional<Flaw> find_flaw(const Graph& graph);

/// A copy of a graph that can be launched. Its nodes run one after another, each on all cores.
class ExecutableGraph {
 public:
  /// The graph has no flaw. With `frees_on_launch`, a launch first frees what the one before it left allocated.
  ExecutableGraph(const Graph& graph, bool frees_on_launch);

  /// Runs after its own earlier launches, in whichever stream they were.
  void launch(Stream& stream);
  /// Its kernels were compiled as they were added, so this only accounts for its memory.
  void upload(const Stream& stream);

  /// Takes the work of a graph of the same shape, or says how the graphs differ and changes nothing.
  CUgraphExecUpdateResultInfo update(const Graph& graph);

  // For these, `original` is in the graph that this was made from, or in a graph in that.
  /// `make` gets this graph's node, and gives an action of the same type.
  void change(const Node& original, const std::function<Action(const Node&)>& make);
  bool is_enabled(const Node& original);
  void set_enabled(const Node& original, bool is_enabled);

  const bool frees_on_launch;

 private:
  /// What a launch does, or one run of a conditional node's body.
  struct Plan {
    explicit Plan(const Graph& graph, bool is_body = false);
    /// These take the nodes of `nodes` that the addition comes after, and give those that it ends with.
    NodeIndices append(const Graph& graph, const NodeIndices& after);
    NodeIndices append(const Action& action, const observe::GraphNode& node);
    NodeIndices append_work(Work work, observe::GraphNode node);
    void start_sequence();

    struct HostWaits {};

    const bool is_body;
    /// The host deals with events and with some copies as it submits the steps, so they cut the work into sequences.
    std::vector<std::variant<std::shared_ptr<Sequence>, RecordEvent, WaitForEvent, HostWaits>> steps;
    /// Without the memory that the graph both allocates and frees.
    std::set<std::shared_ptr<GraphMemory>> allocated, freed;
    /// What it has allocated by its end, and the most at any step.
    uint64_t bytes = 0, most_bytes = 0;
    std::shared_ptr<std::vector<observe::GraphNode>> nodes = std::make_shared<std::vector<observe::GraphNode>>();
  };

  // These need the lock.
  Node& own(const Node& original);
  Node& switchable(const Node& original);
  CUgraphExecUpdateResultInfo take_work(Graph& own, const Graph& next);
  void prepare(const Stream& stream);

  std::mutex mutex_;
  const std::shared_ptr<Graph> graph_;
  /// By the ids of their originals.
  std::unordered_map<uint64_t, Node*> nodes_;
  /// Empty after a change, until the next launch.
  std::optional<Plan> plan_;
  Point last_launch_;
};

}  // namespace lockstep::driver
