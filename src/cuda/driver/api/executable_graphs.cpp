// Instantiating and launching graphs, and the accounts of their memory.
#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/graph_entry.h"

using namespace lockstep;
using namespace lockstep::driver;

CUresult cuGraphInstantiateWithParams(CUgraphExec* executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* params) {
  return initialized([&] {
    auto& [flags, upload_stream, culprit, result] = pointee(params);
    culprit = nullptr;
    result = CUDA_GRAPH_INSTANTIATE_ERROR;
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) refuse_unsupported("launching graphs from the device");
    const std::shared_ptr<Graph> found = Graph::find(graph);
    require(executable != nullptr && flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
    forbid_unsafe_call();
    require_supported(!found->parent, "a graph that belongs to a node cannot be instantiated alone");
    require_supported(found->instance.expired() || !found->is_unique(),
                      "a graph with memory nodes or conditional handles can have only one instance at a time");
    if (const std::optional<Flaw> flaw = find_flaw(*found)) {
      culprit = flaw->node;
      result = flaw->result;
      refuse_because("{}", flaw->reason);
    }
    const auto instance =
        std::make_shared<ExecutableGraph>(*found, (flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0);
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD) instance->upload(*Context::require_current().stream(upload_stream));
    found->instance = instance;
    *executable = device().executable_graphs.add(instance, Context::current());
    result = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  return initialized([&] {
    require((flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD) == 0);
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {.flags = flags};
    return cuGraphInstantiateWithParams(executable, graph, &params);
  });
}

CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t* flags) {
  return with_executable(executable, [&](const ExecutableGraph& graph) {
    pointee(flags) = graph.frees_on_launch ? CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH : 0;
  });
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph handle, CUgraphExecUpdateResultInfo* outcome) {
  return with_graph(handle, [&](Graph& graph) {
    require(outcome != nullptr);
    *outcome = device().executable_graphs.find(executable)->update(graph);
    require(outcome->result == CU_GRAPH_EXEC_UPDATE_SUCCESS, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
  });
}

CUresult cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned int* is_enabled) {
  return with_executable(executable,
                         [&](ExecutableGraph& graph) { pointee(is_enabled) = graph.is_enabled(Node::from(node)); });
}

CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned int is_enabled) {
  return with_executable(executable,
                         [&](ExecutableGraph& graph) { graph.set_enabled(Node::from(node), is_enabled != 0); });
}

CUresult cuGraphUpload(CUgraphExec executable, CUstream handle) {
  return on_stream(handle, [&](Stream& stream) {
    const std::shared_ptr<ExecutableGraph> graph = device().executable_graphs.find(executable);
    stream.forbid_capture();
    graph->upload(stream);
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

CUresult cuDeviceGetGraphMemAttribute(CUdevice ordinal, CUgraphMem_attribute attribute, void* value) {
  return initialized([&] {
    device(ordinal);
    pointee(static_cast<cuuint64_t*>(value)) = graph_memory_attribute(ordinal, attribute);
  });
}

CUresult cuDeviceSetGraphMemAttribute(CUdevice ordinal, CUgraphMem_attribute attribute, void* value) {
  return initialized([&] {
    device(ordinal);
    require(pointee(static_cast<const cuuint64_t*>(value)) == 0);
    reset_graph_memory_attribute(ordinal, attribute);
  });
}

CUresult cuDeviceGraphMemTrim(CUdevice ordinal) {
  return initialized([&] {
    device(ordinal);
    trim_graph_memory(ordinal);
  });
}
