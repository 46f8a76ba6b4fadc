// Whether an executable graph can take the work of another graph, and which node takes which.
#pragma once

#include <cuda.h>

#include <utility>
#include <vector>

#include "cuda/driver/streams/graph.h"

namespace lockstep::driver {

struct Pairs {
  /// Says how the graphs differ, if they do. The pairs are then of no use.
  CUgraphExecUpdateResultInfo outcome;
  /// With those of nested graphs.
  std::vector<std::pair<Node*, const Node*>> nodes;
  std::vector<std::pair<Graph*, const Graph*>> graphs;
};

/// Nodes that nothing depends on pair in the order in which they were added, and the dependencies of a pair in the
/// order of their edges.
Pairs pair_graphs(Graph& own, const Graph& next);

/// For two actions of one type. A fill of several rows may only move or change its value, and such a copy may not
/// change at all.
bool may_become(const Action& action, const Action& next);

}  // namespace lockstep::driver
