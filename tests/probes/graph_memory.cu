// Nodes that allocate and free, and the device's accounts of their memory.
#include "graph_cases.h"

__global__ void put(int* p, int n) { *p = n; }
__global__ void fetch(int* to, int* from) { *to = *from; }
const size_t M = 1 << 20;

cudaMemAllocNodeParams request(size_t bytes) {
  cudaMemAllocNodeParams p = {};
  p.bytesize = bytes; p.poolProps.allocType = cudaMemAllocationTypePinned; p.poolProps.location.type = cudaMemLocationTypeDevice;
  return p;
}
int* allocate(cudaGraph_t g, size_t bytes, Node* node, Node after = nullptr) {
  cudaMemAllocNodeParams p = request(bytes);
  if (const cudaError_t status = cudaGraphAddMemAllocNode(node, g, &after, after ? 1 : 0, &p)) printf("(allocating: %d) ", status);
  return (int*)p.dptr;
}
void accounts(const char* when) {
  cudaDeviceSynchronize();
  unsigned long long values[4] = {};
  for (int i = 0; i < 4; ++i) cudaDeviceGetGraphMemAttribute(0, (cudaGraphMemAttributeType)i, values + i);
  printf("%s: used %llu, at most %llu; reserved %llu, at most %llu MiB\n", when, values[0] / M, values[1] / M, values[2] / M, values[3] / M);
}
cudaGraph_t scratch(size_t bytes) {
  cudaGraph_t g = fresh();
  Node a, f;
  int* p = allocate(g, bytes, &a);
  Node k = add_kernel(g, add_kernel(g, a, put, p, 7), fetch, d, p);
  cudaGraphAddMemFreeNode(&f, g, &k, 1, p);
  return g;
}

void requests() {
  Node n;
  cudaMemAllocNodeParams p = request(0);
  SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, &p)); SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, nullptr));
  p = request(64); p.poolProps.location.id = 9; SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, &p));
  p = request(64); p.poolProps.allocType = cudaMemAllocationTypeInvalid; SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, &p));
  p = request(64); p.poolProps.handleTypes = cudaMemHandleTypePosixFileDescriptor; SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, &p));
  p = request(64); p.accessDescCount = 1;
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  p.accessDescs = &access; SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, &p));
  p = {}; VALUE(cudaGraphMemAllocNodeGetParams(n, &p), "%zu %zu", p.bytesize, p.accessDescCount);
  p = request(size_t{1} << 46); SHOW(cudaGraphAddMemAllocNode(&n, fresh(), nullptr, 0, &p));
}

void rules() {
  cudaGraph_t g = fresh(), other = fresh(), clone;
  Node a, f, n;
  cudaMemAllocNodeParams p;
  int* x = allocate(g, 1000, &a);
  p = {}; VALUE(cudaGraphMemAllocNodeGetParams(a, &p), "%d %zu %zu %d %d", p.dptr == x, p.bytesize, p.accessDescCount, p.poolProps.allocType, p.poolProps.location.type); SHOW(type_of(a));
  Node k = add_kernel(g, a, put, x, 42);
  SHOW(cudaGraphMemAllocNodeGetParams(k, &p)); SHOW(cudaGraphAddMemFreeNode(&n, g, &k, 1, d)); SHOW(cudaGraphAddMemFreeNode(&n, g, &k, 1, x + 1));
  SHOW(cudaGraphClone(&clone, g)); SHOW(cudaGraphAddChildGraphNode(&n, fresh(), nullptr, 0, g)); SHOW(cudaGraphDestroyNode(a)); SHOW(cudaGraphRemoveDependencies(g, &a, &k, nullptr, 1));
  cudaGraphAddEmptyNode(&n, g, nullptr, 0); SHOW(cudaGraphDestroyNode(n));
  Node reads = add_kernel(other, nullptr, fetch, d, x);
  SHOW(cudaGraphAddMemFreeNode(&f, other, &reads, 1, x)); SHOW(cudaGraphAddMemFreeNode(&n, other, &f, 1, x)); SHOW(cudaGraphAddMemFreeNode(&n, fresh(), nullptr, 0, x));
  void* freed = nullptr;
  VALUE(cudaGraphMemFreeNodeGetParams(f, &freed), "%d", freed == x); SHOW(cudaGraphMemFreeNodeGetParams(a, &freed));
  cudaGraphExec_t makes = ready(g), frees = ready(other), second;
  SHOW(cudaGraphInstantiate(&second, g, 0)); SHOW(run(makes)); SHOW(word_at(x)); SHOW(run(makes)); SHOW(run(frees)); SHOW(run(makes)); SHOW(cudaFree(x)); SHOW(cudaFree(x));
  SHOW(run(frees));
}

void any_node() {
  cudaGraph_t g, clone;
  Node a, f, n;
  cudaGraphNodeParams any = {cudaGraphNodeTypeMemAlloc};
  any.alloc.poolProps = request(1).poolProps; any.alloc.bytesize = 256;
  g = fresh();
  VALUE(cudaGraphAddNode(&a, g, nullptr, nullptr, 0, &any), "%d", any.alloc.dptr != nullptr); SHOW(cudaGraphNodeSetParams(a, &any));
  cudaGraphNodeParams gone = {cudaGraphNodeTypeMemFree};
  gone.free.dptr = any.alloc.dptr;
  SHOW(cudaGraphAddNode(&f, g, &a, nullptr, 1, &gone)); SHOW(cudaGraphNodeSetParams(f, &gone)); SHOW(cudaGraphAddMemFreeNode(&n, fresh(), nullptr, 0, gone.free.dptr)); SHOW(run(g));
  cudaGraphNodeParams moved = {cudaGraphNodeTypeGraph};
  moved.graph.graph = scratch(64); moved.graph.ownership = cudaGraphChildGraphOwnershipMove;
  g = fresh();
  SHOW(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &moved)); SHOW(run(g)); SHOW(cudaGraphClone(&clone, g));
  g = fresh();
  int* x = allocate(g, 64, &a);
  SHOW(cudaGraphAddMemFreeNode(&f, g, nullptr, 0, x));
}

void footprint() {
  unsigned long long value = 0;
  fresh();
  accounts("at first");
  cudaGraph_t small = scratch(1000), large = scratch(70 * M);
  cudaGraphExec_t a = ready(small), b = ready(large);
  accounts("instantiated");
  SHOW(run(a)); accounts("1000 bytes, freed"); SHOW(run(b)); accounts("70 MiB, freed"); SHOW(run(a)); accounts("1000 bytes again");
  SHOW(cudaDeviceGraphMemTrim(0)); accounts("trimmed");
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value)); SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &value)); accounts("reset");
  SHOW(cudaGraphUpload(b, 0)); accounts("uploaded");
  cudaGraphExecDestroy(a); cudaGraphExecDestroy(b); cudaGraphDestroy(small); cudaGraphDestroy(large); accounts("destroyed"); cudaDeviceGraphMemTrim(0); accounts("trimmed");
  cudaGraph_t g = fresh(), h = fresh();
  Node n;
  int *x = allocate(g, 40 * M, &n), *y = allocate(h, 64 * M, &n);
  a = ready(g); b = ready(h);
  run(a); accounts("40 MiB kept"); run(b); accounts("and 64"); cudaDeviceGraphMemTrim(0); accounts("trimmed"); cudaFree(x); accounts("40 freed"); cudaDeviceGraphMemTrim(0); accounts("trimmed");
  cudaFree(y); cudaDeviceGraphMemTrim(0); accounts("all freed and trimmed");
  g = fresh();
  Node f;
  x = allocate(g, 64 * M, &n); cudaGraphAddMemFreeNode(&f, g, &n, 1, x); y = allocate(g, 64 * M, &n, f); cudaGraphAddMemFreeNode(&f, g, &n, 1, y);
  run(ready(g)); accounts("64 MiB, and then another");
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &value));
  value = 1; SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value));
  SHOW(cudaDeviceGetGraphMemAttribute(9, cudaGraphMemAttrUsedMemHigh, &value)); SHOW(cudaDeviceGetGraphMemAttribute(0, (cudaGraphMemAttributeType)4, &value)); SHOW(cudaDeviceGraphMemTrim(9));
  SHOW(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, nullptr));
}

int main() { SECTION(requests); SECTION(rules); SECTION(any_node); SECTION(footprint); }
