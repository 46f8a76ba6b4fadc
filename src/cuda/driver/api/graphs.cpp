// Graphs, their edges, and the user objects that they hold.
#include <algorithm>

#include "base/files.h"
#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/graph_entry.h"
#include "cuda/driver/streams/graph_drawing.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

using Edges = std::vector<std::pair<size_t, size_t>>;

/// Without a buffer, counts the nodes. With one, fills its `capacity` entries, with nulls once the nodes run out.
size_t list_nodes(const Graph& graph, const NodeIndices& nodes, CUgraphNode* buffer, size_t capacity) {
  if (!buffer) return nodes.size();
  require(capacity != 0);
  for (size_t index = 0; index < capacity; ++index)
    buffer[index] = index < nodes.size() ? graph[nodes[index]].handle() : nullptr;
  return std::min(nodes.size(), capacity);
}

template <class Wanted>
CUresult list_nodes(CUgraph handle, CUgraphNode* buffer, size_t* count, const Wanted& wanted) {
  return with_graph(handle, [&](Graph& graph) {
    NodeIndices nodes;
    for (const Node& node : graph.nodes()) {
      if (wanted(node)) nodes.push_back(node.index);
    }
    pointee(count) = list_nodes(graph, nodes, buffer, pointee(count));
  });
}

/// A caller that takes edges without their data must lose nothing by that.
void list_edge_data(const Graph& graph, const Edges& edges, CUgraphEdgeData* buffer, size_t capacity) {
  for (size_t index = 0; index < capacity; ++index) {
    const CUgraphEdgeData data =
        index < edges.size() ? graph.edge_data(edges[index].first, edges[index].second) : CUgraphEdgeData{};
    require(buffer != nullptr || is_default(data), CUDA_ERROR_LOSSY_QUERY);
    if (buffer) buffer[index] = data;
  }
}

CUresult list_neighbours(CUgraphNode handle, bool are_later, CUgraphNode* buffer, CUgraphEdgeData* data,
                         size_t* count) {
  return with_node(handle, [&](const Node& node) {
    require(count != nullptr && (buffer != nullptr || data == nullptr));
    const NodeIndices& others = are_later ? node.dependents : node.dependencies;
    Edges edges;
    for (const size_t other : others)
      edges.push_back(are_later ? std::pair(node.index, other) : std::pair(other, node.index));
    if (buffer) list_edge_data(*node.graph, edges, data, *count);
    *count = list_nodes(*node.graph, others, buffer, *count);
  });
}

/// Of a child graph's node, and so no conditional node's body.
bool is_child(const Graph& graph) {
  return graph.parent && std::ranges::any_of(graph.parent->nodes(), [&](const Node& node) {
           return node.type() == CU_GRAPH_NODE_TYPE_GRAPH && node.nested().front().get() == &graph;
         });
}

/// What a capture or a GPU's reuse of memory rests on cannot be taken away.
void check_removal(const Graph& graph) {
  require(!graph.is_being_captured, CUDA_ERROR_ILLEGAL_STATE);
  require_supported(!graph.has_memory_nodes(), "nothing can be removed from a graph that allocates or frees memory");
}

}  // namespace

CUresult cuGraphCreate(CUgraph* graph, unsigned int flags) {
  return initialized([&] {
    require(graph != nullptr && flags == 0);
    *graph = publish(Graph::create());
  });
}

CUresult cuGraphClone(CUgraph* clone, CUgraph original) {
  return with_graph(original, [&](Graph& graph) {
    require(clone != nullptr);
    *clone = publish(is_child(graph) && !graph.is_unique() ? graph.clone() : copy_of(graph));
  });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return with_graph(graph, [&](const Graph& found) {
    require(!found.is_being_captured, CUDA_ERROR_ILLEGAL_STATE);
    require_because(!found.parent, "that graph belongs to a node of another, and goes with it");
    device().graphs.remove(graph);
  });
}

CUresult cuGraphDestroyNode(CUgraphNode node) {
  return with_node(node, [](Node& found) {
    check_removal(*found.graph);
    found.graph->destroy(found);
  });
}

CUresult cuGraphAddDependencies(CUgraph handle, const CUgraphNode* from, const CUgraphNode* to,
                                const CUgraphEdgeData* edge_data, size_t count) {
  return with_graph(handle, [&](Graph& graph) {
    require(count == 0 || (from && to));
    for (size_t edge = 0; edge < count; ++edge) {
      const size_t source = graph.index_of(from[edge]), target = graph.index_of(to[edge]);
      const CUgraphEdgeData data = edge_data ? edge_data[edge] : CUgraphEdgeData{};
      check_edge(data, graph[source].type(), graph[target].type());
      graph.connect(source, target, data);
    }
  });
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* /*edge_data*/, size_t count) {
  return with_graph(graph, [&](Graph& found) {
    if (count == 0) return;
    require(from && to);
    check_removal(found);
    for (size_t edge = 0; edge < count; ++edge) found.disconnect(found.index_of(from[edge]), found.index_of(to[edge]));
  });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return list_nodes(graph, nodes, count, [](const Node&) { return true; });
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return list_nodes(graph, nodes, count, [](const Node& node) { return node.dependencies.empty(); });
}

CUresult cuGraphGetEdges(CUgraph handle, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edge_data,
                         size_t* count) {
  return with_graph(handle, [&](Graph& graph) {
    require(count != nullptr && (from == nullptr) == (to == nullptr));
    Edges edges;
    for (const Node& node : graph.nodes()) {
      for (const size_t dependency : node.dependencies) edges.emplace_back(dependency, node.index);
    }
    std::ranges::sort(edges);
    if (from) list_edge_data(graph, edges, edge_data, *count);
    const auto sources = edges | std::views::keys;
    const auto targets = edges | std::views::values;
    list_nodes(graph, {sources.begin(), sources.end()}, from, *count);
    *count = list_nodes(graph, {targets.begin(), targets.end()}, to, *count);
  });
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edge_data, size_t* count) {
  return list_neighbours(node, /*are_later=*/false, nodes, edge_data, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edge_data, size_t* count) {
  return list_neighbours(node, /*are_later=*/true, nodes, edge_data, count);
}

CUresult cuGraphNodeFindInClone(CUgraphNode* copy, CUgraphNode original, CUgraph clone) {
  return with_graph(clone, [&](const Graph& graph) {
    const Node& node = Node::from(original);
    require(node.index < graph.end_index() && graph[node.index].original == node.id && !graph[node.index].is_destroyed);
    pointee(copy) = graph[node.index].handle();
  });
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char* path, unsigned int flags) {
  return with_graph(graph, [&](const Graph& found) {
    try {
      write_file(&pointee(path), draw(found, /*details=*/flags != 0));
    } catch (const Error& error) {
      explain_refusal(error.what());
      refuse(CUDA_ERROR_OPERATING_SYSTEM);
    }
  });
}

CUresult cuUserObjectCreate(CUuserObject* object, void* data, CUhostFn destroy, unsigned int count,
                            unsigned int flags) {
  return initialized([&] {
    require(object != nullptr && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    *object = UserReferences::create(data, destroy, count);
  });
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned int count) {
  return initialized([&] { UserReferences::retain_own(object, count); });
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned int count) {
  return initialized([&] { UserReferences::release_own(object, count); });
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count, unsigned int flags) {
  return with_graph(graph, [&](Graph& found) {
    require(flags <= CU_GRAPH_USER_OBJECT_MOVE);
    // It keeps the object meanwhile.
    UserReferences moving;
    moving.retain(object, count);
    if (flags == CU_GRAPH_USER_OBJECT_MOVE) UserReferences::release_own(object, count);
    found.user_objects.retain(object, count);
  });
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count) {
  return with_graph(graph, [&](Graph& found) { found.user_objects.release(object, count); });
}
