// Graphs, and capturing streams as graphs.
#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return in_context(
      [&] { return DRIVER(cuStreamBeginCapture)(resolve(stream), static_cast<CUstreamCaptureMode>(mode)); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edge_data, size_t count,
                                          cudaStreamCaptureMode mode) {
  return in_context([&] {
    return DRIVER(cuStreamBeginCaptureToGraph)(resolve(stream), graph, after,
                                               same_layout<const CUgraphEdgeData>(edge_data), count,
                                               static_cast<CUstreamCaptureMode>(mode));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edge_data, size_t* count) {
  return in_context([&] {
    return DRIVER(cuStreamGetCaptureInfo)(resolve(stream), same_layout<CUstreamCaptureStatus>(status),
                                          same_layout<cuuint64_t>(id), graph, dependencies,
                                          reinterpret_cast<const CUgraphEdgeData**>(edge_data), count);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                const cudaGraphEdgeData* edge_data, size_t count, unsigned int flags) {
  return in_context([&] {
    return DRIVER(cuStreamUpdateCaptureDependencies)(resolve(stream), nodes,
                                                     same_layout<const CUgraphEdgeData>(edge_data), count, flags);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return in_context([&] { return DRIVER(cuStreamEndCapture)(resolve(stream), graph); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return in_context(
      [&] { return DRIVER(cuStreamIsCapturing)(resolve(stream), same_layout<CUstreamCaptureStatus>(status)); });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return call([&] { return DRIVER(cuThreadExchangeStreamCaptureMode)(same_layout<CUstreamCaptureMode>(mode)); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags) {
  return in_context([&] { return DRIVER(cuGraphCreate)(graph, flags); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return in_context([&] { return DRIVER(cuGraphClone)(clone, original); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return in_context([&] { return DRIVER(cuGraphDestroy)(graph); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* edge_data, size_t count) {
  return in_context([&] {
    return DRIVER(cuGraphAddDependencies)(graph, from, to, same_layout<const CUgraphEdgeData>(edge_data), count);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return in_context([&] { return DRIVER(cuGraphGetNodes)(graph, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return in_context([&] { return DRIVER(cuGraphGetRootNodes)(graph, nodes, count); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edge_data, size_t* count) {
  return in_context(
      [&] { return DRIVER(cuGraphGetEdges)(graph, from, to, same_layout<CUgraphEdgeData>(edge_data), count); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edge_data, size_t count) {
  return in_context([&] {
    return DRIVER(cuGraphRemoveDependencies)(graph, from, to, same_layout<const CUgraphEdgeData>(edge_data), count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edge_data,
                                         size_t* count) {
  return in_context(
      [&] { return DRIVER(cuGraphNodeGetDependencies)(node, nodes, same_layout<CUgraphEdgeData>(edge_data), count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edge_data,
                                           size_t* count) {
  return in_context([&] {
    return DRIVER(cuGraphNodeGetDependentNodes)(node, nodes, same_layout<CUgraphEdgeData>(edge_data), count);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* copy, cudaGraphNode_t original, cudaGraph_t clone) {
  return in_context([&] { return DRIVER(cuGraphNodeFindInClone)(copy, original, clone); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return in_context([&] { return DRIVER(cuGraphDestroyNode)(node); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* params) {
  return in_context([&] {
    require(params != nullptr);
    CUDA_GRAPH_INSTANTIATE_PARAMS described = {.flags = params->flags, .hUploadStream = resolve(params->uploadStream)};
    const CUresult result = DRIVER(cuGraphInstantiateWithParams)(executable, graph, &described);
    params->errNode_out = described.hErrNode_out;
    params->result_out = static_cast<cudaGraphInstantiateResult>(described.result_out);
    return result;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return in_context([&] { return DRIVER(cuGraphExecGetFlags)(executable, same_layout<cuuint64_t>(flags)); });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned int* is_enabled) {
  return in_context([&] { return DRIVER(cuGraphNodeGetEnabled)(executable, node, is_enabled); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned int is_enabled) {
  return in_context([&] { return DRIVER(cuGraphNodeSetEnabled)(executable, node, is_enabled); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return in_context([&] { return DRIVER(cuGraphInstantiateWithFlags)(executable, graph, flags); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome) {
  return in_context(
      [&] { return DRIVER(cuGraphExecUpdate)(executable, graph, same_layout<CUgraphExecUpdateResultInfo>(outcome)); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return in_context([&] { return DRIVER(cuGraphUpload)(executable, resolve(stream)); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return in_context([&] { return DRIVER(cuGraphLaunch)(executable, resolve(stream)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return in_context([&] { return DRIVER(cuGraphExecDestroy)(executable); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned int flags) {
  return in_context([&] { return DRIVER(cuGraphDebugDotPrint)(graph, path, flags); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return in_context([&] {
    return DRIVER(cuDeviceGetGraphMemAttribute)(device, static_cast<CUgraphMem_attribute>(attribute), value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return in_context([&] {
    return DRIVER(cuDeviceSetGraphMemAttribute)(device, static_cast<CUgraphMem_attribute>(attribute), value);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return in_context([&] { return DRIVER(cuDeviceGraphMemTrim)(device); });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy, unsigned int count,
                                 unsigned int flags) {
  return in_context([&] { return DRIVER(cuUserObjectCreate)(object, data, destroy, count, flags); });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count) {
  return in_context([&] { return DRIVER(cuUserObjectRetain)(object, count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count) {
  return in_context([&] { return DRIVER(cuUserObjectRelease)(object, count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned int count,
                                      unsigned int flags) {
  return in_context([&] { return DRIVER(cuGraphRetainUserObject)(graph, object, count, flags); });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned int count) {
  return in_context([&] { return DRIVER(cuGraphReleaseUserObject)(graph, object, count); });
}
