// What the entry points for graphs share.
#pragma once

#include <algorithm>

#include "cuda/driver/api/entry.h"

namespace lockstep::driver {

template <class Body>
CUresult with_graph(CUgraph graph, const Body& body) {
  return initialized([&] { body(*Graph::find(graph)); });
}

template <class Body>
CUresult with_node(CUgraphNode node, const Body& body) {
  return initialized([&] { body(Node::from(node)); });
}

template <class Body>
CUresult with_executable(CUgraphExec executable, const Body& body) {
  return initialized([&] { body(*device().executable_graphs.find(executable)); });
}

/// The program owns it from now on.
inline CUgraph publish(const std::shared_ptr<Graph>& graph) {
  return device().graphs.add(graph->handle, graph, Context::current());
}

inline void require_supported(bool condition, const char* reason) {
  if (condition) return;
  explain_refusal(reason);
  refuse(CUDA_ERROR_NOT_SUPPORTED);
}

inline std::shared_ptr<Graph> copy_of(const Graph& graph) {
  require_supported(!graph.parent, "a graph that belongs to a node cannot be copied");
  require_supported(!graph.is_unique(), "a graph with memory nodes or conditional handles cannot be copied");
  return graph.clone();
}

/// Only kernels have other edges than the ordinary one.
inline void check_edge(const CUgraphEdgeData& data, CUgraphNodeType from, CUgraphNodeType to) {
  if (is_default(data)) return;
  require(data.from_port <= CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER && data.to_port == 0 &&
          data.type <= CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC &&
          std::ranges::count(data.reserved, 0) == sizeof data.reserved);
  require(from == CU_GRAPH_NODE_TYPE_KERNEL && (to == from || data.type == CU_GRAPH_DEPENDENCY_TYPE_DEFAULT));
}

}  // namespace lockstep::driver
