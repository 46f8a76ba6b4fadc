// Graphs, and capturing streams as graphs.
#include <algorithm>
#include <set>

#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

template <class Body>
CUresult with_graph(CUgraph graph, const Body& body) {
  return initialized([&] { body(*device().graphs.find(graph)); });
}

CUgraph publish(std::shared_ptr<Graph> graph) { return device().graphs.add(std::move(graph), Context::current()); }

template <class MakeWork>
CUresult add_node(CUgraphNode* node, CUgraph handle, const CUgraphNode* dependencies, size_t count,
                  const MakeWork& make_work) {
  return with_graph(handle, [&](Graph& graph) {
    require(node != nullptr && (dependencies != nullptr || count == 0));
    NodeIndices indices;
    for (const auto& dependency : std::span(dependencies, count)) indices.push_back(graph.index_of(dependency));
    require(std::set(indices.begin(), indices.end()).size() == count);
    *node = graph.add(make_work(), std::move(indices)).handle();
  });
}

/// A graph owns the memory of its allocation nodes, so it has no copies.
std::shared_ptr<Graph> copy_of(const Graph& graph) {
  require(!graph.has_memory_nodes(), CUDA_ERROR_NOT_SUPPORTED);
  return std::make_shared<Graph>(graph);
}

/// A stream passes over a copy or a fill of nothing, but it cannot be a node.
template <class Transfer>
Work not_empty(Transfer transfer) {
  require(transfer.extent.width != 0);
  return transfer;
}

KernelRun kernel_run(const CUDA_KERNEL_NODE_PARAMS* parameters) {
  const CUDA_KERNEL_NODE_PARAMS& node = pointee(parameters);
  CUfunction function = node.func ? node.func : reinterpret_cast<CUfunction>(node.kern);
  return Function::prepare(find_function(function, Context::require_current()),
                           {{node.gridDimX, node.gridDimY, node.gridDimZ},
                            {node.blockDimX, node.blockDimY, node.blockDimZ},
                            node.sharedMemBytes,
                            node.kernelParams,
                            node.extra});
}

/// Without a buffer, counts the nodes. With one, fills its `capacity` entries, with nulls once the nodes run out.
size_t list_nodes(std::vector<CUgraphNode> nodes, CUgraphNode* buffer, size_t capacity) {
  if (!buffer) return nodes.size();
  require(capacity != 0);
  const size_t listed = std::min(nodes.size(), capacity);
  nodes.resize(capacity);
  std::ranges::copy(nodes, buffer);
  return listed;
}

template <class Wanted>
CUresult list_nodes(CUgraph handle, CUgraphNode* buffer, size_t* count, const Wanted& wanted) {
  return with_graph(handle, [&](Graph& graph) {
    std::vector<CUgraphNode> nodes;
    for (Node& node : graph.nodes()) {
      if (wanted(node)) nodes.push_back(node.handle());
    }
    pointee(count) = list_nodes(std::move(nodes), buffer, pointee(count));
  });
}

}  // namespace

CUresult cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode mode) {
  return on_stream(handle, [&](Stream& stream) {
    require(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    stream.begin_capture(mode);
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* graph) {
  return on_stream(handle, [&](Stream& stream) {
    if (graph) *graph = nullptr;
    std::shared_ptr<Graph> captured = stream.end_capture();
    if (graph) *graph = publish(std::move(captured));
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return initialized([&] {
    require(pointee(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED);
    std::swap(*mode, thread_capture_mode());
  });
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus* status) {
  return on_stream(handle, [&](Stream& stream) { pointee(status) = stream.capture_status(); });
}

CUresult cuGraphCreate(CUgraph* graph, unsigned int flags) {
  return initialized([&] {
    require(graph != nullptr && flags == 0);
    *graph = publish(std::make_shared<Graph>());
  });
}

CUresult cuGraphClone(CUgraph* clone, CUgraph original) {
  return with_graph(original, [&](Graph& graph) {
    require(clone != nullptr);
    *clone = publish(copy_of(graph));
  });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return initialized([&] { device().graphs.remove(graph); });
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count) {
  return add_node(node, graph, after, count, [] { return Marker{}; });
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* kernel) {
  return add_node(node, graph, after, count, [&] { return kernel_run(kernel); });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* copy, CUcontext) {
  return add_node(node, graph, after, count, [&] { return not_empty(check_copy(pointee(copy)).copy); });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext) {
  return add_node(node, graph, after, count, [&] { return not_empty(check_fill(pointee(fill)).fill); });
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                            const CUDA_HOST_NODE_PARAMS* call) {
  return add_node(node, graph, after, count, [&] { return host_call(pointee(call).fn, pointee(call).userData); });
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                  CUgraph child) {
  return add_node(node, graph, after, count, [&] { return ChildGraph{copy_of(*device().graphs.find(child))}; });
}

CUresult cuGraphAddDependencies(CUgraph handle, const CUgraphNode* from, const CUgraphNode* to,
                                const CUgraphEdgeData* /*edge_data*/, size_t count) {
  // Edge data can only let a node start early, so a full dependency is always right.
  return with_graph(handle, [&](Graph& graph) {
    require(count == 0 || (from && to));
    for (size_t edge = 0; edge < count; ++edge) {
      const size_t source = graph.index_of(from[edge]);
      Node& target = graph.nodes()[graph.index_of(to[edge])];
      require(source != target.index && std::ranges::count(target.dependencies, source) == 0);
      target.dependencies.push_back(source);
    }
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
    std::vector<std::pair<size_t, size_t>> edges;
    for (const Node& node : graph.nodes()) {
      for (const size_t dependency : node.dependencies) edges.emplace_back(dependency, node.index);
    }
    std::ranges::sort(edges);
    std::vector<CUgraphNode> sources, targets;
    for (const auto& [source, target] : edges) {
      sources.push_back(graph.nodes()[source].handle());
      targets.push_back(graph.nodes()[target].handle());
    }
    if (edge_data) std::fill_n(edge_data, *count, CUgraphEdgeData{});
    list_nodes(std::move(sources), from, *count);
    *count = list_nodes(std::move(targets), to, *count);
  });
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return initialized([&] { pointee(type) = Node::from(node).type(); });
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode handle, const CUDA_KERNEL_NODE_PARAMS* kernel) {
  return initialized([&] {
    Node& node = Node::from(handle);
    require(node.type() == CU_GRAPH_NODE_TYPE_KERNEL);
    node.action = Work(kernel_run(kernel));
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph handle, unsigned long long flags) {
  constexpr unsigned long long kFreeOnLaunch = 1, kDeviceLaunch = 4, kUsePriorities = 8;
  if (flags & kDeviceLaunch) return unsupported("launching graphs from the device");
  return with_graph(handle, [&](Graph& graph) {
    require(executable != nullptr && (flags & ~(kFreeOnLaunch | kUsePriorities)) == 0);
    forbid_unsafe_call();
    require(graph.instance.expired() || !graph.has_memory_nodes(), CUDA_ERROR_NOT_SUPPORTED);
    const auto instance = std::make_shared<ExecutableGraph>(graph, (flags & kFreeOnLaunch) != 0);
    graph.instance = instance;
    *executable = device().executable_graphs.add(instance, Context::current());
  });
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* kernel) {
  return initialized(
      [&] { device().executable_graphs.find(executable)->set_kernel(Node::from(node), kernel_run(kernel)); });
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph handle, CUgraphExecUpdateResultInfo* outcome) {
  return with_graph(handle, [&](Graph& graph) {
    require(outcome != nullptr);
    *outcome = device().executable_graphs.find(executable)->update(graph);
    require(outcome->result == CU_GRAPH_EXEC_UPDATE_SUCCESS, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
  });
}

CUresult cuGraphUpload(CUgraphExec executable, CUstream handle) {
  // Its kernels were compiled as they were added, so it is ready already.
  return on_stream(handle, [&](Stream& stream) {
    device().executable_graphs.find(executable);
    stream.forbid_capture();
  });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream handle) {
  return on_stream(handle, [&](Stream& stream) {
    stream.forbid_capture();
    device().executable_graphs.find(executable)->launch(stream);
    finish_launch(stream);
  });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return initialized([&] {
    forbid_unsafe_call();
    device().executable_graphs.remove(executable);
  });
}
