// Adding nodes to graphs, and reading and changing their parameters. Each typed function is a case of the general one.
#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/graph_entry.h"
#include "cuda/driver/api/node_actions.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

using Params = CUgraphNodeParams;

// Each of these gives a function, since a null pointer must be refused within the call.

auto general(const CUDA_KERNEL_NODE_PARAMS* kernel) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_KERNEL, .kernel = pointee(kernel)}; };
}

auto general(const CUDA_MEMCPY3D* copy) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyParams = pointee(copy)}}; };
}

auto general(const CUDA_MEMSET_NODE_PARAMS* fill) {
  return [=] {
    const auto& [to, pitch, value, element_bytes, width, height] = pointee(fill);
    return Params{.type = CU_GRAPH_NODE_TYPE_MEMSET,
                  .memset = {to, pitch, value, element_bytes, width, height, nullptr}};
  };
}

auto general(const CUDA_HOST_NODE_PARAMS* call) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_HOST, .host = pointee(call)}; };
}

auto general(const CUDA_BATCH_MEM_OP_NODE_PARAMS* batch) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .memOp = pointee(batch)}; };
}

auto general(CUgraph child) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph = {.graph = child}}; };
}

auto recording(CUevent event) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord = {event}}; };
}

auto awaiting(CUevent event) {
  return [=] { return Params{.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}}; };
}

auto general(Params* params) {
  return [=]() -> Params& {
    check_reserved_bytes(pointee(params));
    return *params;
  };
}

template <class Describe>
CUresult add_node(CUgraphNode* node, CUgraph handle, const CUgraphNode* after, size_t count, const Describe& describe,
                  const CUgraphEdgeData* edge_data = nullptr) {
  return with_graph(handle, [&](Graph& graph) {
    require(node != nullptr);
    const NodeIndices dependencies = graph.indices_of(after, count);
    auto&& params = describe();
    for (size_t edge = 0; edge_data && edge < count; ++edge)
      check_edge(edge_data[edge], graph[dependencies[edge]].type(), params.type);
    const Node& added = graph.add(new_action(params, graph), edge_data ? NodeIndices() : dependencies);
    for (size_t edge = 0; edge_data && edge < count; ++edge)
      graph.connect(dependencies[edge], added.index, edge_data[edge]);
    *node = added.handle();
  });
}

template <class Describe>
CUresult set_params(CUgraphNode handle, const Describe& describe) {
  return with_node(handle, [&](Node& node) { node.graph->replace(node, changed_action(describe(), node)); });
}

template <class Describe>
CUresult set_params(CUgraphExec executable, CUgraphNode node, const Describe& describe) {
  return with_executable(executable, [&](ExecutableGraph& graph) {
    graph.change(Node::from(node), [&](const Node& own) { return changed_action(describe(), own); });
  });
}

Node& kernel_node(CUgraphNode handle) {
  Node& node = Node::from(handle);
  require(node.type() == CU_GRAPH_NODE_TYPE_KERNEL);
  return node;
}

void set_mode(Node& node, const KernelMode& wanted) {
  if (mode_of(node) != wanted) node.graph->replace(node, in_mode(node, wanted));
}

}  // namespace

// Any node

CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, const CUgraphEdgeData* edge_data,
                        size_t count, CUgraphNodeParams* params) {
  return add_node(node, graph, after, count, general(params), edge_data);
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* params) { return set_params(node, general(params)); }

CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* params) {
  return set_params(executable, node, general(params));
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return with_node(node, [&](const Node& found) { pointee(type) = found.type(); });
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count) {
  return add_node(node, graph, after, count, [] { return Params{.type = CU_GRAPH_NODE_TYPE_EMPTY}; });
}

// Kernels

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* params) {
  return add_node(node, graph, after, count, general(params));
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* params) {
  return set_params(node, general(params));
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* params) {
  return set_params(executable, node, general(params));
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* params) {
  return with_node(node, [&](Node& found) { pointee(params) = describe_kernel(found); });
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute, CUkernelNodeAttrValue* value) {
  return initialized([&] {
    const Node& found = kernel_node(node);
    if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
      pointee(value).cooperative = mode_of(found).is_cooperative;
    } else if (attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
      const auto [x, y, z] = mode_of(found).cluster;
      pointee(value).clusterDim = {x, y, z};
    } else {
      pointee(value) = found.attributes.get(LaunchAttributes::Owner::Node, attribute);
    }
  });
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue* value) {
  return initialized([&] {
    Node& found = kernel_node(node);
    KernelMode mode = mode_of(found);
    if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
      mode.is_cooperative = pointee(value).cooperative != 0;
    } else if (attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
      const auto [x, y, z] = pointee(value).clusterDim;
      mode.cluster = {x, y, z};
    } else {
      found.attributes.set(LaunchAttributes::Owner::Node, attribute, pointee(value));
    }
    set_mode(found, mode);
  });
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from) {
  return initialized([&] {
    const Node& source = kernel_node(from);
    set_mode(kernel_node(to), mode_of(source));
    kernel_node(to).attributes = source.attributes;
  });
}

// Copies, fills and words of memory

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* params, CUcontext /*context*/) {
  return add_node(node, graph, after, count, general(params));
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* params) {
  return set_params(node, general(params));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D* params,
                                        CUcontext /*context*/) {
  return set_params(executable, node, general(params));
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* params) {
  return with_node(node, [&](const Node& found) { pointee(params) = pointee(found.as<Copy>().description.get()); });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* params, CUcontext /*context*/) {
  return add_node(node, graph, after, count, general(params));
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* params) {
  return set_params(node, general(params));
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* params,
                                        CUcontext /*context*/) {
  return set_params(executable, node, general(params));
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* params) {
  return with_node(node, [&](const Node& found) {
    const auto& [to, extent, value, element_bytes] = found.as<Fill>();
    pointee(params) = {reinterpret_cast<CUdeviceptr>(to.start),
                       to.pitch,
                       value,
                       element_bytes,
                       extent.width / element_bytes,
                       extent.height};
  });
}

CUresult cuGraphAddBatchMemOpNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                  const CUDA_BATCH_MEM_OP_NODE_PARAMS* params) {
  return add_node(node, graph, after, count, general(params));
}

CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* params) {
  return set_params(node, general(params));
}

CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            const CUDA_BATCH_MEM_OP_NODE_PARAMS* params) {
  return set_params(executable, node, general(params));
}

CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS* params) {
  return with_node(node, [&](const Node& found) {
    const auto& all = found.as<MemoryOperations>().all;
    pointee(params) = {Context::require_current().handle(), static_cast<unsigned>(all.size()),
                       const_cast<CUstreamBatchMemOpParams*>(all.data()), 0};
  });
}

// Host functions and events

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                            const CUDA_HOST_NODE_PARAMS* params) {
  return add_node(node, graph, after, count, general(params));
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* params) {
  return set_params(node, general(params));
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* params) {
  return set_params(executable, node, general(params));
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* params) {
  return with_node(node, [&](const Node& found) { pointee(params) = found.as<HostCall>().description; });
}

CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                   CUevent event) {
  return add_node(node, graph, after, count, recording(event));
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) { return set_params(node, recording(event)); }

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event) {
  return set_params(executable, node, recording(event));
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event) {
  return with_node(node, [&](const Node& found) { pointee(event) = found.as<RecordEvent>().handle; });
}

CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                 CUevent event) {
  return add_node(node, graph, after, count, awaiting(event));
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) { return set_params(node, awaiting(event)); }

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event) {
  return set_params(executable, node, awaiting(event));
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event) {
  return with_node(node, [&](const Node& found) { pointee(event) = found.as<WaitForEvent>().handle; });
}

// Graphs in graphs

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                  CUgraph child) {
  return add_node(node, graph, after, count, general(child));
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraph child) {
  return set_params(executable, node, general(child));
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child) {
  return with_node(node, [&](const Node& found) { pointee(child) = found.as<ChildGraph>().graph->handle; });
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph, CUcontext /*context*/,
                                        unsigned int initial, unsigned int flags) {
  return with_graph(graph, [&](Graph& found) {
    require(handle != nullptr && flags <= CU_GRAPH_COND_ASSIGN_DEFAULT);
    const auto condition = std::make_shared<Condition>(flags == 0 ? std::nullopt : std::optional(initial));
    *handle = found.conditions.emplace(condition->handle(), condition).first->first;
  });
}

// Memory

CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                CUDA_MEM_ALLOC_NODE_PARAMS* params) {
  Params any = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC};
  const CUresult result = add_node(node, graph, after, count, [&]() -> Params& {
    any.alloc = pointee(params);
    return any;
  });
  if (result == CUDA_SUCCESS) params->dptr = any.alloc.dptr;
  return result;
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* params) {
  return with_node(node, [&](const Node& found) {
    const GraphMemory& memory = *found.as<AllocateMemory>().memory;
    pointee(params) = {
        {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE, memory.ordinal()}},
        memory.access.data(),
        memory.access.size(),
        memory.bytes,
        memory.start()};
  });
}

CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                               CUdeviceptr address) {
  return add_node(node, graph, after, count,
                  [&] { return Params{.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free = {address}}; });
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* address) {
  return with_node(node, [&](const Node& found) { pointee(address) = found.as<FreeMemory>().memory->start(); });
}
