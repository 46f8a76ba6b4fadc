#pragma once

#include <cuda.h>

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "cuda/driver/streams/graph.h"
#include "cuda/driver/streams/queue.h"

namespace lockstep::driver {

/// A copy of a graph that can be launched. Its nodes run one after another, each on all cores.
class ExecutableGraph {
 public:
  /// With `frees_on_launch`, a launch first frees what the one before it left allocated.
  ExecutableGraph(const Graph& graph, bool frees_on_launch);

  /// Runs after its own earlier launches, in whichever stream they were.
  void launch(Stream& stream);

  /// Takes the work of a graph of the same shape, or says how the graphs differ and changes nothing.
  CUgraphExecUpdateResultInfo update(Graph& graph);

  /// `original` is in the graph that this was made from.
  void set_kernel(const Node& original, KernelRun kernel);

 private:
  /// What a launch does.
  struct Plan {
    explicit Plan(const Graph& graph);
    /// These take the nodes of `nodes` that the addition comes after, and give those that it ends with.
    NodeIndices append(const Graph& graph, const NodeIndices& after);
    NodeIndices append(Work work, observe::GraphNode node);
    void start_sequence();

    struct HostWaits {};

    /// The host deals with events and with some copies as it submits the steps, so they cut the work into sequences.
    std::vector<std::variant<std::shared_ptr<Sequence>, RecordEvent, WaitForEvent, HostWaits>> steps;
    /// Without the memory that the graph both allocates and frees.
    std::set<std::shared_ptr<GraphMemory>> allocated, freed;
    std::shared_ptr<std::vector<observe::GraphNode>> nodes = std::make_shared<std::vector<observe::GraphNode>>();
  };

  std::mutex mutex_;
  const Graph* const original_;
  const bool frees_on_launch_;
  Graph graph_;
  /// Empty after a change, until the next launch.
  std::optional<Plan> plan_;
  Point last_launch_;
};

}  // namespace lockstep::driver
