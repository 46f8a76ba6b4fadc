// Adding nodes to graphs, and reading and changing their parameters.
#include <bit>

#include "cuda/runtime/copies.h"
#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

/// The address of a temporary, which lasts until the call that takes it has returned.
template <class T>
const T* given(const T& value) {
  return &value;
}

CUDA_KERNEL_NODE_PARAMS describe_kernel(const cudaKernelNodeParams* kernel) {
  const auto& [stub, grid, block, shared_bytes, arguments, extra] = pointee(kernel);
  return {registry().kernel(stub),
          grid.x,
          grid.y,
          grid.z,
          block.x,
          block.y,
          block.z,
          shared_bytes,
          arguments,
          extra,
          nullptr,
          nullptr};
}

CUcontext context_handle() {
  CUcontext context;
  require_success(DRIVER(cuCtxGetCurrent)(&context));
  return context;
}

CUDA_MEMCPY3D describe_run(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return describe_copy({.pointer = to}, {.pointer = from}, {bytes, 1, 1}, kind);
}

CUDA_MEMCPY3D describe_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return describe_run(part_of_symbol(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind);
}

CUDA_MEMCPY3D describe_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return describe_run(to, part_of_symbol(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

CUresult add_copy(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                  const CUDA_MEMCPY3D& copy) {
  return DRIVER(cuGraphAddMemcpyNode)(node, graph, after, count, &copy, context_handle());
}

CUresult set_copy(cudaGraphNode_t node, const CUDA_MEMCPY3D& copy) {
  return DRIVER(cuGraphMemcpyNodeSetParams)(node, &copy);
}

CUresult set_copy(cudaGraphExec_t executable, cudaGraphNode_t node, const CUDA_MEMCPY3D& copy) {
  return DRIVER(cuGraphExecMemcpyNodeSetParams)(executable, node, &copy, context_handle());
}

/// The two APIs lay the other types out alike.
CUgraphNodeParams describe_node(const cudaGraphNodeParams* params) {
  auto described = std::bit_cast<CUgraphNodeParams>(pointee(params));
  switch (params->type) {
    case cudaGraphNodeTypeKernel: described.kernel = describe_kernel(&params->kernel); break;
    case cudaGraphNodeTypeMemcpy:
      described.memcpy.copyCtx = context_handle();
      described.memcpy.copyParams = describe_copy(params->memcpy.copyParams);
      break;
    case cudaGraphNodeTypeMemset: described.memset.ctx = context_handle(); break;
    case cudaGraphNodeTypeConditional: described.conditional.ctx = context_handle(); break;
    default: break;
  }
  return described;
}

}  // namespace

// Any node

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edge_data, size_t count, cudaGraphNodeParams* params) {
  return in_context([&] {
    CUgraphNodeParams described = describe_node(params);
    require_success(
        DRIVER(cuGraphAddNode)(node, graph, after, same_layout<const CUgraphEdgeData>(edge_data), count, &described));
    if (params->type == cudaGraphNodeTypeMemAlloc) params->alloc.dptr = reinterpret_cast<void*>(described.alloc.dptr);
    if (params->type == cudaGraphNodeTypeConditional)
      params->conditional.phGraph_out = described.conditional.phGraph_out;
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* params) {
  return in_context([&] {
    CUgraphNodeParams described = describe_node(params);
    return DRIVER(cuGraphNodeSetParams)(node, &described);
  });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraphNodeParams* params) {
  return in_context([&] {
    CUgraphNodeParams described = describe_node(params);
    return DRIVER(cuGraphExecNodeSetParams)(executable, node, &described);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return in_context([&] {
    CUgraphNodeType found;
    require_success(DRIVER(cuGraphNodeGetType)(node, &found));
    // The runtime has no name for it.
    require(found != CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, cudaErrorUnknown);
    pointee(type) = static_cast<cudaGraphNodeType>(found);
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return in_context([&] { return DRIVER(cuGraphAddEmptyNode)(node, graph, after, count); });
}

// Kernels

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* params) {
  return in_context(
      [&] { return DRIVER(cuGraphAddKernelNode)(node, graph, after, count, given(describe_kernel(params))); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* params) {
  return in_context([&] { return DRIVER(cuGraphKernelNodeSetParams)(node, given(describe_kernel(params))); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* params) {
  return in_context(
      [&] { return DRIVER(cuGraphExecKernelNodeSetParams)(executable, node, given(describe_kernel(params))); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* params) {
  return in_context([&] {
    require(params != nullptr);
    CUDA_KERNEL_NODE_PARAMS kernel{};
    require_success(DRIVER(cuGraphKernelNodeGetParams)(node, &kernel));
    // As on a GPU, the runtime does not know a library's kernels.
    require(kernel.func != nullptr, cudaErrorInvalidDeviceFunction);
    *params = {const_cast<void*>(registry().stub_of(kernel.func)),
               {kernel.gridDimX, kernel.gridDimY, kernel.gridDimZ},
               {kernel.blockDimX, kernel.blockDimY, kernel.blockDimZ},
               kernel.sharedMemBytes,
               kernel.kernelParams,
               kernel.extra};
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue* value) {
  return in_context([&] {
    return DRIVER(cuGraphKernelNodeGetAttribute)(node, static_cast<CUkernelNodeAttrID>(attribute),
                                                 same_layout<CUkernelNodeAttrValue>(value));
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue* value) {
  return in_context([&] {
    return DRIVER(cuGraphKernelNodeSetAttribute)(node, static_cast<CUkernelNodeAttrID>(attribute),
                                                 same_layout<const CUkernelNodeAttrValue>(value));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return in_context([&] { return DRIVER(cuGraphKernelNodeCopyAttributes)(to, from); });
}

// Copies

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* params) {
  return in_context([&] { return add_copy(node, graph, after, count, describe_copy(pointee(params))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* params) {
  return in_context([&] { return set_copy(node, describe_copy(pointee(params))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* params) {
  return in_context([&] { return set_copy(executable, node, describe_copy(pointee(params))); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return in_context([&] { return add_copy(node, graph, after, count, describe_run(to, from, bytes, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
  return in_context([&] { return set_copy(node, describe_run(to, from, bytes, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
  return in_context([&] { return set_copy(executable, node, describe_run(to, from, bytes, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                           size_t count, const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return in_context(
      [&] { return add_copy(node, graph, after, count, describe_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return in_context([&] { return set_copy(node, describe_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                     const void* symbol, const void* from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return in_context([&] { return set_copy(executable, node, describe_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                             size_t count, void* to, const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return in_context(
      [&] { return add_copy(node, graph, after, count, describe_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol, size_t bytes,
                                                   size_t offset, cudaMemcpyKind kind) {
  return in_context([&] { return set_copy(node, describe_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t bytes, size_t offset,
                                                       cudaMemcpyKind kind) {
  return in_context([&] { return set_copy(executable, node, describe_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* params) {
  return in_context([&] {
    CUDA_MEMCPY3D copy;
    require_success(DRIVER(cuGraphMemcpyNodeGetParams)(node, &copy));
    pointee(params) = parameters_of(copy);
  });
}

// Fills, host functions and events

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* params) {
  return in_context([&] {
    return DRIVER(cuGraphAddMemsetNode)(node, graph, after, count, same_layout<const CUDA_MEMSET_NODE_PARAMS>(params),
                                        context_handle());
  });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* params) {
  return in_context(
      [&] { return DRIVER(cuGraphMemsetNodeSetParams)(node, same_layout<const CUDA_MEMSET_NODE_PARAMS>(params)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* params) {
  return in_context([&] {
    return DRIVER(cuGraphExecMemsetNodeSetParams)(executable, node, same_layout<const CUDA_MEMSET_NODE_PARAMS>(params),
                                                  context_handle());
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* params) {
  return in_context(
      [&] { return DRIVER(cuGraphMemsetNodeGetParams)(node, same_layout<CUDA_MEMSET_NODE_PARAMS>(params)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* params) {
  return in_context([&] {
    return DRIVER(cuGraphAddHostNode)(node, graph, after, count, same_layout<const CUDA_HOST_NODE_PARAMS>(params));
  });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* params) {
  return in_context(
      [&] { return DRIVER(cuGraphHostNodeSetParams)(node, same_layout<const CUDA_HOST_NODE_PARAMS>(params)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* params) {
  return in_context([&] {
    return DRIVER(cuGraphExecHostNodeSetParams)(executable, node, same_layout<const CUDA_HOST_NODE_PARAMS>(params));
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* params) {
  return in_context([&] { return DRIVER(cuGraphHostNodeGetParams)(node, same_layout<CUDA_HOST_NODE_PARAMS>(params)); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t count, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuGraphAddEventRecordNode)(node, graph, after, count, event); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuGraphEventRecordNodeSetEvent)(node, event); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuGraphExecEventRecordNodeSetEvent)(executable, node, event); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return in_context([&] { return DRIVER(cuGraphEventRecordNodeGetEvent)(node, event); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuGraphAddEventWaitNode)(node, graph, after, count, event); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuGraphEventWaitNodeSetEvent)(node, event); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuGraphExecEventWaitNodeSetEvent)(executable, node, event); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return in_context([&] { return DRIVER(cuGraphEventWaitNodeGetEvent)(node, event); });
}

// Graphs in graphs

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return in_context([&] { return DRIVER(cuGraphAddChildGraphNode)(node, graph, after, count, child); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child) {
  return in_context([&] { return DRIVER(cuGraphExecChildGraphNodeSetParams)(executable, node, child); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return in_context([&] { return DRIVER(cuGraphChildGraphNodeGetGraph)(node, child); });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned int initial, unsigned int flags) {
  return in_context([&] {
    return DRIVER(cuGraphConditionalHandleCreate)(same_layout<CUgraphConditionalHandle>(handle), graph,
                                                  context_handle(), initial, flags);
  });
}

// Memory

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* params) {
  return in_context([&] {
    return DRIVER(cuGraphAddMemAllocNode)(node, graph, after, count, same_layout<CUDA_MEM_ALLOC_NODE_PARAMS>(params));
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* params) {
  return in_context(
      [&] { return DRIVER(cuGraphMemAllocNodeGetParams)(node, same_layout<CUDA_MEM_ALLOC_NODE_PARAMS>(params)); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* pointer) {
  return in_context([&] { return DRIVER(cuGraphAddMemFreeNode)(node, graph, after, count, address_of(pointer)); });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return in_context([&] { return DRIVER(cuGraphMemFreeNodeGetParams)(node, static_cast<CUdeviceptr*>(pointer)); });
}
