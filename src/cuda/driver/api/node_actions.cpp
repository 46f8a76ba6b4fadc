#include "cuda/driver/api/node_actions.h"

#include <algorithm>

#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/graph_entry.h"
#include "cuda/driver/streams/memory_operations.h"

namespace lockstep::driver {
namespace {

size_t bytes_used(const CUgraphNodeParams& params) {
  switch (params.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return sizeof params.kernel;
    case CU_GRAPH_NODE_TYPE_MEMCPY: return sizeof params.memcpy;
    case CU_GRAPH_NODE_TYPE_MEMSET: return sizeof params.memset;
    case CU_GRAPH_NODE_TYPE_HOST: return sizeof params.host;
    case CU_GRAPH_NODE_TYPE_GRAPH: return sizeof params.graph;
    case CU_GRAPH_NODE_TYPE_EMPTY: return 0;
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return sizeof params.eventWait;
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return sizeof params.eventRecord;
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT: refuse_unsupported("external semaphores");
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return sizeof params.alloc;
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return sizeof params.free;
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return sizeof params.memOp;
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return sizeof params.conditional;
  }
  refuse(CUDA_ERROR_INVALID_VALUE);
}

KernelRun kernel_run(const CUDA_KERNEL_NODE_PARAMS& node, const KernelMode& mode) {
  CUfunction function = node.func ? node.func : reinterpret_cast<CUfunction>(node.kern);
  Context& context = node.ctx && !node.func ? Context::from(node.ctx) : Context::require_current();
  return Function::prepare(find_function(function, context), {{node.gridDimX, node.gridDimY, node.gridDimZ},
                                                              {node.blockDimX, node.blockDimY, node.blockDimZ},
                                                              node.sharedMemBytes,
                                                              node.kernelParams,
                                                              node.extra,
                                                              mode.is_cooperative,
                                                              /*from_kernel=*/false,
                                                              mode.cluster,
                                                              /*for_node=*/true});
}

/// A stream passes over a copy or a fill of nothing, but it cannot be a node.
Copy copy_for(const CUDA_MEMCPY_NODE_PARAMS& node) {
  require(node.flags == 0 && node.reserved == 0);
  Copy copy = check_copy(node.copyParams).copy;
  require(copy.extent.width != 0);
  copy.description = std::make_shared<const CUDA_MEMCPY3D>(node.copyParams);
  return copy;
}

Fill fill_for(const CUDA_MEMSET_NODE_PARAMS_v2& node) {
  Fill fill = check_fill({node.dst, node.pitch, node.value, node.elementSize, node.width, node.height}).fill;
  require(fill.extent.width != 0);
  fill.to.pitch = node.pitch;
  return fill;
}

std::shared_ptr<Event> event_for(CUevent event) {
  require(event != nullptr);
  return device().events.find(event);
}

ChildGraph adopt(CUgraph handle, const Graph& parent) {
  const Graph* outermost = &parent;
  while (outermost->parent) outermost = outermost->parent;
  const std::shared_ptr<Graph> child = Graph::find(handle);
  require_supported(!child->parent, "that graph belongs to a node already");
  require_because(child.get() != outermost, "a graph cannot be moved into itself");
  require(!child->is_being_captured, CUDA_ERROR_ILLEGAL_STATE);
  device().graphs.remove(handle);
  return {child};
}

AllocateMemory allocation_for(CUDA_MEM_ALLOC_NODE_PARAMS& node) {
  const auto [type, id] = node.poolProps.location;
  require(node.bytesize != 0 && node.poolProps.allocType == CU_MEM_ALLOCATION_TYPE_PINNED);
  require(type == CU_MEM_LOCATION_TYPE_DEVICE && id >= 0 && id < device().count);
  require_supported(node.poolProps.handleTypes == CU_MEM_HANDLE_TYPE_NONE, "a graph's memory cannot be exported");
  require(node.accessDescs != nullptr || node.accessDescCount == 0);
  Context* const current = Context::current();
  const std::shared_ptr<GraphMemory> memory =
      GraphMemory::reserve(current && current->ordinal == id ? *current : device().primary_context(id), node.bytesize,
                           {node.accessDescs, node.accessDescs + node.accessDescCount});
  node.dptr = memory->start();
  return {memory};
}

FreeMemory release_for(CUdeviceptr address) {
  std::shared_ptr<GraphMemory> memory = device().allocations.find(address).value_or(Allocation{}).graph_memory.lock();
  require_because(memory && memory->start() == address, "a graph can free only what a graph has allocated");
  return {std::move(memory)};
}

Conditional conditional_for(CUDA_CONDITIONAL_NODE_PARAMS& node, const Graph& graph) {
  require_success((node.ctx ? Context::from(node.ctx) : Context::require_current()).timeline.error);
  const size_t most = node.type == CU_GRAPH_COND_TYPE_IF ? 2 : node.type == CU_GRAPH_COND_TYPE_WHILE ? 1 : SIZE_MAX;
  require(node.type <= CU_GRAPH_COND_TYPE_SWITCH && node.size != 0 && node.size <= most);
  const Graph* owner = &graph;
  while (owner && !owner->conditions.contains(node.handle)) owner = owner->parent;
  require_because(owner != nullptr, "that conditional handle was not made for this graph, or for one that it is in");
  Conditional conditional = {.condition = owner->conditions.at(node.handle), .kind = node.type};
  require_because(!conditional.condition->has_node, "another node has that conditional handle");
  for (unsigned index = 0; index < node.size; ++index)
    conditional.handles.push_back(conditional.bodies.emplace_back(Graph::create())->handle);
  // The array stays where it is when its owner is moved.
  node.phGraph_out = conditional.handles.data();
  return conditional;
}

/// For the types that a node's parameters can be changed in.
Action plain_action(const CUgraphNodeParams& params, const KernelMode& mode) {
  switch (params.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return kernel_run(params.kernel, mode);
    case CU_GRAPH_NODE_TYPE_MEMCPY: return copy_for(params.memcpy);
    case CU_GRAPH_NODE_TYPE_MEMSET: return fill_for(params.memset);
    case CU_GRAPH_NODE_TYPE_HOST: return host_call(params.host.fn, params.host.userData);
    case CU_GRAPH_NODE_TYPE_GRAPH: return ChildGraph{copy_of(*Graph::find(params.graph.graph))};
    case CU_GRAPH_NODE_TYPE_EMPTY: return Work(Marker{});
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return WaitForEvent{event_for(params.eventWait.event), params.eventWait.event};
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
      return RecordEvent{event_for(params.eventRecord.event), params.eventRecord.event};
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
      require(params.memOp.flags == 0);
      return check_memory_operations(params.memOp.paramArray, params.memOp.count);
    default: explain_refusal("a memory node or a conditional one cannot be changed"); refuse(CUDA_ERROR_NOT_SUPPORTED);
  }
}

}  // namespace

void check_reserved_bytes(const CUgraphNodeParams& params) {
  const auto is_zero = [](auto part) { return part == decltype(part){}; };
  const auto unused = std::as_bytes(std::span(params.reserved1)).subspan(bytes_used(params));
  require_because(
      std::ranges::all_of(params.reserved0, is_zero) && std::ranges::all_of(unused, is_zero) && params.reserved2 == 0,
      "the unused bytes of the node's parameters must be zeros; initialise the struct");
}

Action new_action(CUgraphNodeParams& params, const Graph& graph) {
  if (params.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) return allocation_for(params.alloc);
  if (params.type == CU_GRAPH_NODE_TYPE_MEM_FREE) return release_for(params.free.dptr);
  if (params.type == CU_GRAPH_NODE_TYPE_CONDITIONAL) return conditional_for(params.conditional, graph);
  if (params.type == CU_GRAPH_NODE_TYPE_GRAPH && params.graph.ownership != CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE) {
    require(params.graph.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE);
    return adopt(params.graph.graph, graph);
  }
  return plain_action(params, {});
}

Action changed_action(const CUgraphNodeParams& params, const Node& node) {
  require_because(params.type == node.type(), "the node is of another type");
  return plain_action(params, mode_of(node));
}

CUDA_KERNEL_NODE_PARAMS describe_kernel(Node& node) {
  if (kind_of<abi::LibraryCall>(node.action)) return {};
  const KernelRun& kernel = node.as<KernelRun>();
  const launch::Request& request = kernel.launch.request();
  node.shown_arguments = request.arguments;
  node.shown_addresses.clear();
  for (const auto& parameter : kernel.launch.kernel().interface().parameters)
    node.shown_addresses.push_back(&node.shown_arguments[parameter.offset]);
  return {kernel.function,
          request.grid.x,
          request.grid.y,
          request.grid.z,
          request.block.x,
          request.block.y,
          request.block.z,
          request.dynamic_shared_bytes,
          node.shown_addresses.data(),
          nullptr,
          nullptr,
          nullptr};
}

KernelMode mode_of(const Node& node) {
  const auto* const kernel = kind_of<KernelRun>(node.action);
  return kernel ? KernelMode{kernel->is_cooperative, kernel->cluster} : KernelMode{};
}

KernelRun in_mode(Node& node, const KernelMode& mode) { return kernel_run(describe_kernel(node), mode); }

}  // namespace lockstep::driver
