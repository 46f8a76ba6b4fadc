// flags: -lcuda
// Reading and changing the nodes and edges of a graph, before and after it is instantiated.
#include <cuda.h>

#include "graph_cases.h"

__device__ int symbol[4] = {5, 6, 7, 8};
__global__ void twice(int* p, int n) { *p = *p * 100 + 11 * n; }
int calls;
void count(void* by) { calls += (int)(size_t)by; }

void layouts() {
  SHOW(sizeof(cudaGraphNodeParams)); SHOW(offsetof(cudaGraphNodeParams, kernel)); SHOW(offsetof(cudaGraphNodeParams, reserved2));
  SHOW(sizeof(CUgraphNodeParams)); SHOW(offsetof(CUgraphNodeParams, kernel)); SHOW(sizeof(cudaKernelNodeParamsV2)); SHOW(sizeof(CUDA_KERNEL_NODE_PARAMS_v3));
  SHOW(offsetof(cudaMemcpyNodeParams, copyParams)); SHOW(offsetof(CUDA_MEMCPY_NODE_PARAMS, copyCtx)); SHOW(offsetof(CUDA_MEMCPY_NODE_PARAMS, copyParams));
  SHOW(sizeof(cudaMemsetParamsV2)); SHOW(offsetof(CUDA_MEMSET_NODE_PARAMS_v2, ctx)); SHOW(sizeof(cudaChildGraphNodeParams)); SHOW(sizeof(cudaMemAllocNodeParams));
  SHOW(sizeof(CUDA_MEM_ALLOC_NODE_PARAMS)); SHOW(sizeof(cudaConditionalNodeParams)); SHOW(offsetof(CUDA_CONDITIONAL_NODE_PARAMS, ctx)); SHOW(sizeof(cudaGraphInstantiateParams));
  SHOW(cudaGraphNodeTypeConditional); SHOW(CU_GRAPH_NODE_TYPE_BATCH_MEM_OP); SHOW(cudaGraphCondTypeSwitch); SHOW(cudaGraphChildGraphOwnershipMove);
  SHOW(cudaGraphInstantiateConditionalHandleUnused); SHOW(cudaGraphInstantiateFlagUpload); SHOW(cudaGraphDebugDotFlagsHandles); SHOW(cudaGraphDebugDotFlagsConditionalNodeParams);
  SHOW(cudaGraphDebugDotFlagsKernelNodeParams); SHOW(cudaGraphDebugDotFlagsEventNodeParams); SHOW(CU_GRAPH_DEBUG_DOT_FLAGS_MEM_ALLOC_NODE_PARAMS); SHOW(cudaGraphKernelNodePortLaunchCompletion);
}

void kernels() {
  cudaGraph_t g = fresh();
  Node a = add_digit(g, 1), b = add_digit(g, 2, a), empty;
  cudaGraphAddEmptyNode(&empty, g, &b, 1);
  cudaKernelNodeParams k = {};
  VALUE(cudaGraphKernelNodeGetParams(b, &k), "%d %d %d %d %d %d %d", k.func == (void*)digit, k.gridDim.x, k.blockDim.z, k.sharedMemBytes, *(int**)k.kernelParams[0] == d, *(int*)k.kernelParams[1], k.extra != nullptr);
  SHOW(cudaGraphKernelNodeGetParams(empty, &k)); SHOW(cudaGraphKernelNodeGetParams(b, nullptr)); SHOW(cudaGraphKernelNodeGetParams(nullptr, &k));
  CUDA_KERNEL_NODE_PARAMS driver = {};
  CUfunction function;
  cudaGetFuncBySymbol(&function, (void*)digit);
  VALUE(cuGraphKernelNodeGetParams(b, &driver), "%d %d", driver.func == function, *(int*)driver.kernelParams[1]);
  cudaGraphExec_t e = ready(g);
  cudaGraphKernelNodeGetParams(b, &k);
  k.func = (void*)twice;
  SHOW(cudaGraphKernelNodeSetParams(b, &k)); SHOW(run(g)); SHOW(run(e));
  cudaGraphKernelNodeGetParams(b, &k);
  SHOW(k.func == (void*)twice); SHOW(cudaGraphExecKernelNodeSetParams(e, a, &k)); SHOW(run(e));
  unsigned on = 9;
  VALUE(cudaGraphNodeGetEnabled(e, a, &on), "%u", on); SHOW(cudaGraphNodeSetEnabled(e, a, 0)); VALUE(cudaGraphNodeGetEnabled(e, a, &on), "%u", on); SHOW(run(e));
  SHOW(cudaGraphExecKernelNodeSetParams(e, a, &k)); SHOW(run(e)); SHOW(update(e, g)); SHOW(run(e));
  SHOW(cudaGraphNodeSetEnabled(e, a, 7)); VALUE(cudaGraphNodeGetEnabled(e, a, &on), "%u", on); SHOW(run(e));
  SHOW(cudaGraphNodeSetEnabled(e, empty, 0)); SHOW(cudaGraphNodeGetEnabled(e, empty, &on)); SHOW(cudaGraphNodeGetEnabled(e, a, nullptr));
  SHOW(cudaGraphNodeSetEnabled(e, add_digit(g, 3, empty), 0)); SHOW(cudaGraphNodeSetEnabled(e, add_digit(fresh(), 3), 0));
  cudaLaunchAttributeValue v = {};
  VALUE(cudaGraphKernelNodeGetAttribute(a, cudaLaunchAttributePriority, &v), "%d", v.priority);
  for (int priority : {-2, -99, 4}) { v.priority = priority; SHOW(cudaGraphKernelNodeSetAttribute(a, cudaLaunchAttributePriority, &v)); VALUE(cudaGraphKernelNodeGetAttribute(a, cudaLaunchAttributePriority, &v), "%d", v.priority); }
  v.cooperative = 1;
  SHOW(cudaGraphKernelNodeSetAttribute(a, cudaLaunchAttributeCooperative, &v)); SHOW(cudaGraphKernelNodeCopyAttributes(a, b));
  VALUE(cudaGraphKernelNodeGetAttribute(a, cudaLaunchAttributeCooperative, &v), "%d", v.cooperative); VALUE(cudaGraphKernelNodeGetAttribute(b, cudaLaunchAttributeCooperative, &v), "%d", v.cooperative);
  SHOW(cudaGraphKernelNodeCopyAttributes(a, empty)); SHOW(cudaGraphKernelNodeGetAttribute(empty, cudaLaunchAttributePriority, &v));
  for (int id = 0; id < 18; ++id) { memset(&v, 0, sizeof v); const int status = cudaGraphKernelNodeGetAttribute(a, (cudaLaunchAttributeID)id, &v); printf("%d:%d/%x ", id, status, id == 1 ? 0 : *(unsigned*)&v); }
  puts("");
}

void transfers() {
  cudaGraph_t g = fresh();
  int* pinned;
  cudaMallocHost(&pinned, 4096);
  for (int i = 0; i < 64; ++i) pinned[i] = 100 + i;
  Node copy, fill, host, n;
  cudaGraphAddMemcpyNode1D(&copy, g, nullptr, 0, d, pinned + 1, 8, cudaMemcpyHostToDevice);
  cudaMemcpy3DParms c = {};
  const auto show = [&](Node node) {
    c = {};
    VALUE(cudaGraphMemcpyNodeGetParams(node, &c), "to %d, extent %zu %zu %zu, kind %d, from x %zu y %zu, pitch %zu %zu, xsize %zu, ysize %zu", c.dstPtr.ptr == d, c.extent.width, c.extent.height, c.extent.depth, c.kind, c.srcPos.x, c.srcPos.y, c.srcPtr.pitch, c.dstPtr.pitch, c.srcPtr.xsize, c.srcPtr.ysize);
  };
  show(copy);
  cudaGraphExec_t e = ready(g);
  SHOW(run(e)); SHOW(cudaGraphExecMemcpyNodeSetParams1D(e, copy, d, pinned + 2, 16, cudaMemcpyHostToDevice)); SHOW(run(e));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(e, copy, d, pinned, 0, cudaMemcpyHostToDevice)); SHOW(cudaGraphExecMemcpyNodeSetParams1D(e, copy, d, pinned, 8192, cudaMemcpyHostToDevice)); SHOW(run(e));
  SHOW(cudaGraphNodeSetEnabled(e, copy, 0)); SHOW(run(e)); cudaGraphNodeSetEnabled(e, copy, 1);
  SHOW(cudaGraphMemcpyNodeSetParams1D(copy, d, pinned + 3, 4, cudaMemcpyDefault)); show(copy); SHOW(run(g)); SHOW(cudaGraphMemcpyNodeSetParams1D(copy, d, pinned, 0, cudaMemcpyDefault));
  c = {}; c.srcPtr = make_cudaPitchedPtr(pinned, 32, 32, 4); c.srcPos = make_cudaPos(4, 1, 0); c.dstPtr = make_cudaPitchedPtr(d, 64, 64, 4); c.extent = make_cudaExtent(8, 2, 1); c.kind = cudaMemcpyHostToDevice;
  SHOW(cudaGraphExecMemcpyNodeSetParams(e, copy, &c)); SHOW(cudaGraphMemcpyNodeSetParams(copy, &c)); show(copy); SHOW(run(g));
  SHOW(cudaGraphMemcpyNodeSetParamsFromSymbol(copy, d, symbol, 4, 8, cudaMemcpyDeviceToDevice)); SHOW(run(g));
  SHOW(cudaGraphMemcpyNodeSetParamsFromSymbol(copy, d, symbol, 12, 8, cudaMemcpyDeviceToDevice)); SHOW(cudaGraphMemcpyNodeSetParamsFromSymbol(copy, d, symbol, 4, 0, cudaMemcpyHostToDevice));
  g = fresh();
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&n, g, nullptr, 0, symbol, pinned, 8, 4, cudaMemcpyHostToDevice)); SHOW(cudaGraphAddMemcpyNodeFromSymbol(&copy, g, &n, 1, d, symbol, 4, 8, cudaMemcpyDeviceToDevice));
  e = ready(g);
  SHOW(run(e)); SHOW(cudaGraphExecMemcpyNodeSetParamsToSymbol(e, n, symbol, pinned + 9, 4, 12, cudaMemcpyHostToDevice)); SHOW(cudaGraphExecMemcpyNodeSetParamsFromSymbol(e, copy, d, symbol, 4, 12, cudaMemcpyDeviceToDevice)); SHOW(run(e));
  SHOW(cudaGraphMemcpyNodeSetParamsToSymbol(n, symbol, pinned + 20, 4, 8, cudaMemcpyHostToDevice)); SHOW(run(g)); SHOW(cudaGraphAddMemcpyNodeToSymbol(&n, g, nullptr, 0, (void*)pinned, pinned, 8, 4, cudaMemcpyHostToDevice));
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(d, 3, 12, s); cudaMemcpyAsync(d, d + 16, 12, cudaMemcpyDeviceToDevice, s); cudaMemcpy2DAsync(d, 64, pinned, 32, 8, 3, cudaMemcpyHostToDevice, s); cudaLaunchHostFunc(s, count, (void*)3);
  cudaStreamEndCapture(s, &g);
  cudaMemsetParams m = {};
  VALUE(cudaGraphMemsetNodeGetParams(node_at(g, 0), &m), "%d %u %u %zu %zu", m.dst == d, m.value, m.elementSize, m.width, m.height);
  show(node_at(g, 1)); show(node_at(g, 2));
  cudaHostNodeParams h = {};
  VALUE(cudaGraphHostNodeGetParams(node_at(g, 3), &h), "%d %zu", h.fn == count, (size_t)h.userData);
  g = fresh();
  m = {d, 64, 0x102, 2, 4, 1};
  cudaGraphAddMemsetNode(&fill, g, nullptr, 0, &m); cudaGraphAddHostNode(&host, g, &fill, 1, &h);
  e = ready(g);
  m = {};
  VALUE(cudaGraphMemsetNodeGetParams(fill, &m), "%d %zu %u %u %zu %zu", m.dst == d, m.pitch, m.value, m.elementSize, m.width, m.height); SHOW(run(e)); SHOW(calls);
  m.value = 9; m.elementSize = 4; h.userData = (void*)10;
  SHOW(cudaGraphExecMemsetNodeSetParams(e, fill, &m)); SHOW(cudaGraphExecHostNodeSetParams(e, host, &h)); SHOW(run(e)); SHOW(calls);
  m.height = 2; m.value = 4; h.userData = (void*)100;
  SHOW(cudaGraphExecMemsetNodeSetParams(e, fill, &m)); SHOW(cudaGraphMemsetNodeSetParams(fill, &m)); SHOW(cudaGraphHostNodeSetParams(host, &h)); SHOW(run(g)); SHOW(calls);
  m.elementSize = 3; h.fn = nullptr;
  SHOW(cudaGraphMemsetNodeSetParams(fill, &m)); SHOW(cudaGraphHostNodeSetParams(host, &h)); SHOW(cudaGraphMemsetNodeGetParams(host, &m)); SHOW(cudaGraphHostNodeGetParams(fill, &h)); SHOW(cudaGraphMemcpyNodeGetParams(fill, &c));
  SHOW(cudaGraphNodeSetEnabled(e, host, 0)); SHOW(cudaGraphNodeSetEnabled(e, fill, 0)); SHOW(run(e)); SHOW(cudaGraphExecMemcpyNodeSetParams1D(e, fill, d, pinned, 4, cudaMemcpyDefault));
}

void shapes() {
  cudaGraph_t g = fresh(), clone;
  Node a = add_digit(g, 1), b = add_digit(g, 2, a), c = add_digit(g, 3, b), last = add_digit(g, 4, c), list[4], n;
  cudaGraphAddDependencies(g, &a, &c, nullptr, 1);
  const auto name = [&](Node x) { return x == a ? 'a' : x == b ? 'b' : x == c ? 'c' : x == last ? 'd' : x ? '?' : '-'; };
  size_t count = 0;
  VALUE(cudaGraphNodeGetDependencies(c, nullptr, nullptr, &count), "%zu", count);
  count = 3; VALUE(cudaGraphNodeGetDependencies(c, list, nullptr, &count), "%zu %c%c%c", count, name(list[0]), name(list[1]), name(list[2]));
  count = 1; VALUE(cudaGraphNodeGetDependencies(c, list, nullptr, &count), "%zu %c", count, name(list[0]));
  count = 0; VALUE(cudaGraphNodeGetDependencies(c, list, nullptr, &count), "%zu", count);
  count = 3; VALUE(cudaGraphNodeGetDependentNodes(a, list, nullptr, &count), "%zu %c%c%c", count, name(list[0]), name(list[1]), name(list[2]));
  SHOW(cudaGraphNodeGetDependentNodes(a, list, nullptr, nullptr)); SHOW(cudaGraphNodeGetDependencies(nullptr, list, nullptr, &count));
  cudaGraphClone(&clone, g);
  VALUE(cudaGraphNodeFindInClone(&n, c, clone), "%d", n == node_at(clone, 2)); SHOW(cudaGraphNodeFindInClone(&n, c, g)); SHOW(cudaGraphNodeFindInClone(&n, node_at(clone, 0), g)); SHOW(cudaGraphNodeFindInClone(nullptr, c, clone));
  cudaGraphExec_t e = ready(g);
  SHOW(cudaGraphRemoveDependencies(g, &a, &last, nullptr, 1)); SHOW(cudaGraphRemoveDependencies(g, &c, &a, nullptr, 1)); SHOW(cudaGraphRemoveDependencies(g, nullptr, nullptr, nullptr, 0)); SHOW(cudaGraphRemoveDependencies(clone, &a, &b, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(g, &b, &c, nullptr, 1)); SHOW(edges(g)); cudaGraphAddDependencies(g, &last, &b, nullptr, 1); SHOW(run(g));
  SHOW(cudaGraphDestroyNode(b)); SHOW(nodes(g)); SHOW(edges(g)); SHOW(run(g)); SHOW(run(e)); SHOW(cudaGraphDestroyNode(nullptr));
  printf("order: %c%c%c\n", name(node_at(g, 0)), name(node_at(g, 1)), name(node_at(g, 2)));
  SHOW(cudaGraphNodeSetEnabled(e, c, 0)); SHOW(run(e)); VALUE(cudaGraphNodeFindInClone(&n, last, clone), "%d", n == node_at(clone, 3));
  SHOW(cudaGraphDestroyNode(node_at(clone, 3))); SHOW(cudaGraphNodeFindInClone(&n, last, clone)); SHOW(cudaGraphNodeFindInClone(&n, add_digit(g, 5, last), clone)); SHOW(run(clone)); SHOW(run(g));
  g = fresh(); a = add_digit(g, 1); b = add_digit(g, 2);
  cudaGraphAddEmptyNode(&c, g, nullptr, 0);
  cudaGraphEdgeData data = {cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic}, got = {};
  SHOW(cudaGraphAddDependencies(g, &a, &c, &data, 1)); SHOW(cudaGraphAddDependencies(g, &a, &b, &data, 1));
  count = 1; SHOW(cudaGraphNodeGetDependencies(b, list, nullptr, &count));
  count = 1; VALUE(cudaGraphNodeGetDependencies(b, list, &got, &count), "%d %d", got.from_port, got.type);
  count = 1; SHOW(cudaGraphGetEdges(g, list, list + 1, nullptr, &count)); SHOW(edges(g));
  got = {}; count = 1; VALUE(cudaGraphGetEdges(g, list, list + 1, &got, &count), "%d %d", got.from_port, got.type);
  SHOW(cudaGraphRemoveDependencies(g, &a, &b, nullptr, 1)); SHOW(cudaGraphRemoveDependencies(g, &a, &b, &data, 1)); SHOW(edges(g));
}

void children() {
  cudaGraph_t g = fresh(), child = fresh(), inner, again, other = fresh();
  add_digit(child, 2); add_digit(other, 7);
  Node a = add_digit(g, 1), n;
  cudaGraphAddChildGraphNode(&n, g, &a, 1, child);
  VALUE(cudaGraphChildGraphNodeGetGraph(n, &inner), "%d %d", inner == child, nodes(inner)); VALUE(cudaGraphChildGraphNodeGetGraph(n, &again), "%d", again == inner); SHOW(cudaGraphChildGraphNodeGetGraph(a, &again));
  cudaGraphExec_t e = ready(g);
  SHOW(cudaGraphNodeSetEnabled(e, node_at(inner, 0), 0)); SHOW(run(e)); cudaGraphNodeSetEnabled(e, node_at(inner, 0), 1);
  SHOW(cudaGraphExecChildGraphNodeSetParams(e, n, other)); SHOW(run(e)); add_digit(other, 8); SHOW(cudaGraphExecChildGraphNodeSetParams(e, n, other)); SHOW(cudaGraphExecChildGraphNodeSetParams(e, a, child));
  cudaGraphClone(&again, g);
  add_digit(inner, 3, node_at(inner, 0));
  SHOW(run(g)); SHOW(run(again)); SHOW(run(e)); SHOW(run(inner));
  cudaGraphNodeParams p = {cudaGraphNodeTypeGraph};
  p.graph.graph = child;
  SHOW(cudaGraphNodeSetParams(n, &p)); SHOW(run(g));
  p.graph.ownership = cudaGraphChildGraphOwnershipMove;
  SHOW(cudaGraphAddNode(&a, g, &n, nullptr, 1, &p)); VALUE(cudaGraphChildGraphNodeGetGraph(a, &inner), "%d", inner == child); SHOW(run(g));
  SHOW(cudaGraphDestroy(child));
  cudaGraphAddChildGraphNode(&a, fresh(), nullptr, 0, other); cudaGraphChildGraphNodeGetGraph(a, &inner);
  SHOW(cudaGraphDestroy(inner)); SHOW(cudaGraphClone(&again, inner)); SHOW(cudaGraphAddChildGraphNode(&a, fresh(), nullptr, 0, inner)); SHOW(cudaGraphAddNode(&n, fresh(), nullptr, nullptr, 0, &p));
}

void events() {
  cudaGraph_t g = fresh();
  cudaEvent_t x, y, z, got;
  cudaEventCreate(&x); cudaEventCreate(&y); cudaEventCreate(&z);
  Node first, second, waits, n;
  SHOW(cudaGraphAddEventRecordNode(&first, g, nullptr, 0, x));
  Node a = add_digit(g, 1, first);
  SHOW(cudaGraphAddEventRecordNode(&second, g, &a, 1, y)); SHOW(cudaGraphAddEventWaitNode(&waits, g, &second, 1, z)); SHOW(type_of(first)); SHOW(type_of(waits));
  SHOW(cudaGraphAddEventRecordNode(&n, g, nullptr, 0, nullptr)); SHOW(cudaGraphAddEventWaitNode(&n, g, nullptr, 0, nullptr));
  VALUE(cudaGraphEventRecordNodeGetEvent(second, &got), "%d", got == y); VALUE(cudaGraphEventWaitNodeGetEvent(waits, &got), "%d", got == z);
  SHOW(cudaGraphEventRecordNodeGetEvent(waits, &got)); SHOW(cudaGraphEventWaitNodeSetEvent(first, x));
  float ms;
  cudaGraphExec_t e = ready(g);
  SHOW(cudaEventElapsedTime(&ms, x, y)); SHOW(run(e)); VALUE(cudaEventElapsedTime(&ms, x, y), "%d", ms > 0); SHOW(cudaEventElapsedTime(&ms, x, z));
  SHOW(cudaGraphExecEventRecordNodeSetEvent(e, second, z)); SHOW(cudaGraphExecEventWaitNodeSetEvent(e, waits, y)); SHOW(cudaGraphExecEventWaitNodeSetEvent(e, second, y)); SHOW(run(e)); SHOW(cudaEventElapsedTime(&ms, x, z));
  SHOW(cudaGraphEventRecordNodeSetEvent(first, z)); VALUE(cudaGraphEventRecordNodeGetEvent(first, &got), "%d", got == z); SHOW(cudaGraphEventWaitNodeSetEvent(waits, x)); SHOW(cudaGraphNodeSetEnabled(e, first, 0));
}

void any_node() {
  cudaGraph_t g = fresh();
  int value = 4;
  void* arguments[] = {&d, &value};
  Node fill, kernel, copy, host, record, n;
  cudaGraphNodeParams m = {cudaGraphNodeTypeMemset}, k = {cudaGraphNodeTypeKernel}, c = {cudaGraphNodeTypeMemcpy}, h = {cudaGraphNodeTypeHost}, r = {cudaGraphNodeTypeEventRecord}, none = {cudaGraphNodeTypeEmpty};
  m.memset.dst = d + 1; m.memset.value = 3; m.memset.elementSize = 4; m.memset.width = m.memset.height = 1;
  c.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(d + 1, 4, 4, 1); c.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(d, 4, 4, 1); c.memcpy.copyParams.extent = make_cudaExtent(4, 1, 1); c.memcpy.copyParams.kind = cudaMemcpyDefault;
  k.kernel.func = (void*)digit; k.kernel.gridDim = k.kernel.blockDim = dim3(1); k.kernel.kernelParams = arguments;
  h.host.fn = count; h.host.userData = (void*)1;
  cudaEventCreate(&r.eventRecord.event);
  SHOW(cudaGraphAddNode(&fill, g, nullptr, nullptr, 0, &m)); SHOW(cudaGraphAddNode(&copy, g, &fill, nullptr, 1, &c)); SHOW(cudaGraphAddNode(&kernel, g, &copy, nullptr, 1, &k));
  SHOW(cudaGraphAddNode(&host, g, &kernel, nullptr, 1, &h)); SHOW(cudaGraphAddNode(&record, g, &host, nullptr, 1, &r)); SHOW(cudaGraphAddNode(&n, g, &record, nullptr, 1, &none));
  cudaGraphExec_t e = ready(g);
  SHOW(run(e)); SHOW(calls);
  value = 5; m.memset.value = 6;
  SHOW(cudaGraphExecNodeSetParams(e, kernel, &k)); SHOW(run(e)); SHOW(cudaGraphNodeSetParams(fill, &m)); SHOW(run(g));
  SHOW(cudaGraphNodeSetParams(kernel, &m)); SHOW(cudaGraphExecNodeSetParams(e, kernel, &m)); SHOW(cudaGraphNodeSetParams(n, &none)); SHOW(cudaGraphExecNodeSetParams(e, n, &none));
  SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, nullptr));
  none.reserved0[1] = 1; SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &none)); none.reserved0[1] = 0;
  none.reserved2 = 1; SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &none)); none.reserved2 = 0;
  h.reserved1[20] = 1; SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &h));
  none.type = (cudaGraphNodeType)15; SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &none));
  c.memcpy.flags = 1; SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &c));

  cudaGraphInstantiateParams how = {};
  unsigned long long flags = 99;
  how.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
  VALUE(cudaGraphInstantiateWithParams(&e, g, &how), "%d %d", how.result_out, how.errNode_out != nullptr); VALUE(cudaGraphExecGetFlags(e, &flags), "%llu", flags); SHOW(cudaGraphExecGetFlags(e, nullptr));
  SHOW(cudaGraphInstantiateWithParams(&e, g, nullptr)); SHOW(cudaGraphInstantiate(&e, g, cudaGraphInstantiateFlagUpload));
  how.flags = 64; VALUE(cudaGraphInstantiateWithParams(&e, g, &how), "%d", how.result_out);
  char path[] = "graph.dot", text[1 << 16] = {};
  SHOW(cudaGraphDebugDotPrint(g, path, cudaGraphDebugDotFlagsVerbose)); SHOW(cudaGraphDebugDotPrint(g, path, 0));
  if (FILE* file = fopen(path, "r")) fread(text, 1, sizeof text - 1, file), remove(path);
  int arrows = 0;
  for (const char* at = text; (at = strstr(at, "->")); ++at) ++arrows;
  printf("%.7s, %d edges, names the kernel: %d\n", text, arrows, strstr(text, "digit") != nullptr);
  SHOW(cudaGraphDebugDotPrint(g, "no/such/folder.dot", 0)); SHOW(cudaGraphDebugDotPrint(g, nullptr, 0));
  cudaGraphAddDependencies(g, &kernel, &fill, nullptr, 1);
  how.flags = 0; VALUE(cudaGraphInstantiateWithParams(&e, g, &how), "%d %d", how.result_out, how.errNode_out != nullptr);
}

int main() { SECTION(layouts); SECTION(kernels); SECTION(transfers); SECTION(shapes); SECTION(children); SECTION(events); SECTION(any_node); }
