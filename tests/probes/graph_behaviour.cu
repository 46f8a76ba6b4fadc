// What graphs hold and do: the shape of a capture, when arguments and memory are read, and lifetimes.
#include <cstdio>
#include <cstdlib>
#include <cstring>
// These print a call and its error, and VALUE also what follows it.
#define CALL(text, ...) (error = (__VA_ARGS__), cudaGetLastError(), printf("%s: %s", text, cudaGetErrorName(error)))
#define SHOW(...) (CALL(#__VA_ARGS__, __VA_ARGS__), puts(""))
#define VALUE(call, ...) (CALL(#call, call), printf(", " __VA_ARGS__), puts(""))
cudaError_t error;
#include <vector>
__global__ void digit(int* p, int n) { *p = *p * 10 + n; }
int *d, *pin; cudaStream_t s, t, u; cudaEvent_t e, f;
void shape(const char* name, cudaGraph_t g) {
  cudaGraphNode_t nodes[16], from[16], to[16]; size_t n = 16, m = 16, roots = 0; cudaGraphGetNodes(g, nodes, &n); cudaGraphGetEdges(g, from, to, nullptr, &m); cudaGraphGetRootNodes(g, nullptr, &roots);
  auto at = [&](cudaGraphNode_t x) { size_t i = 0; while (i < n && nodes[i] != x) ++i; return i; };
  printf("%s: types", name); for (size_t i = 0; i < n; ++i) { cudaGraphNodeType type; cudaGraphNodeGetType(nodes[i], &type); printf(" %d", type); }
  printf(", roots %zu, edges", roots); for (size_t i = 0; i < m; ++i) printf(" %zu-%zu", at(from[i]), at(to[i])); puts("");
}
template <class F> cudaGraph_t capture(F body) { cudaGraph_t g; cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); body(); cudaStreamEndCapture(s, &g); return g; }
void k(cudaStream_t in, int n = 1) { digit<<<1, 1, 0, in>>>(d, n); }
void after(cudaStream_t first, cudaStream_t then) { cudaEventRecord(e, first); cudaStreamWaitEvent(then, e); }
int run(cudaGraphExec_t x) { int h = -1; cudaMemset(d, 0, 4); cudaGraphLaunch(x, s); cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); return h; }
cudaGraphExec_t ready(cudaGraph_t g) { cudaGraphExec_t x; cudaGraphInstantiate(&x, g, 0); return x; }
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaMalloc(&d, 4096); cudaMallocHost(&pin, 4096); cudaStreamCreate(&s); cudaStreamCreate(&t); cudaStreamCreate(&u); cudaEventCreate(&e); cudaEventCreate(&f); cudaGraph_t g, clone; cudaGraphExec_t x; int page = 1, *temporary;
  shape("nothing", capture([] {})); shape("a chain", capture([] { k(s); cudaMemsetAsync(d, 0, 4, s); cudaMemcpyAsync(pin, d, 4, cudaMemcpyDefault, s); cudaLaunchHostFunc(s, [](void*) {}, nullptr); }));
  shape("a diamond", capture([] { k(s); after(s, t); k(s); k(t); after(t, s); k(s); })); shape("a fork before any node", capture([] { after(s, t); k(t); k(s); after(t, s); }));
  shape("a join with nothing new", capture([] { k(s); after(s, t); k(s); after(t, s); k(s); })); shape("a side branch only", capture([] { k(s); after(s, t); k(t); after(t, s); k(s); }));
  shape("a wait for itself", capture([] { k(s); after(s, s); k(s); })); shape("three ways", capture([] { k(s); after(s, t); after(s, u); k(u); k(t); k(s); after(t, s); after(u, s); k(s); }));
  shape("two joins of one branch", capture([] { after(s, t); k(t); after(t, s); k(t); after(t, s); k(s); }));
  shape("memory", capture([&] { cudaMallocAsync(&temporary, 4, s); k(s); cudaFreeAsync(temporary, s); })); shape("events", capture([] { cudaEventRecordWithFlags(f, s, 1); k(s); cudaStreamWaitEvent(s, f, 1); }));
  shape("2-D", capture([] { cudaMemcpy2DAsync(d, 64, pin, 32, 8, 4, cudaMemcpyDefault, s); cudaMemset2DAsync(d, 64, 0, 8, 4, s); }));
  x = ready(capture([&] { cudaMemcpyAsync(d, &page, 4, cudaMemcpyHostToDevice, s); })); page = 2; printf("a pageable source is read at launch: %d\n", run(x));
  x = ready(capture([&] { cudaMemcpyAsync(pin, &page, 4, cudaMemcpyHostToHost, s); })); *pin = 0; page = 3; run(x); printf("so is a host-to-host copy's: %d\n", *pin);
  int n = 4; void* args[] = {&d, &n}; cudaKernelNodeParams p = {}; p.func = (void*)digit; p.kernelParams = args; cudaGraphNode_t a, b, c, list[4]; cudaGraphCreate(&g, 0);
  SHOW(cudaGraphAddKernelNode(&a, g, nullptr, 0, &p)); n = 5; x = ready(g); printf("arguments are copied: %d\n", run(x));
  cudaGraphKernelNodeSetParams(a, &p); printf("the instance keeps its own: %d\n", run(x)); cudaGraphClone(&clone, g); n = 6; cudaGraphKernelNodeSetParams(a, &p); printf("so does a clone: %d\n", run(ready(clone)));
  cudaGraphAddKernelNode(&b, g, &a, 1, &p); SHOW(cudaGraphExecKernelNodeSetParams(x, b, &p)); n = 7; cudaGraphLaunch(x, s); SHOW(cudaGraphExecKernelNodeSetParams(x, a, &p)); printf("after that: %d\n", run(x));
  cudaGraphNode_t twice[] = {a, a}, none = nullptr; SHOW(cudaGraphAddEmptyNode(&c, g, twice, 2)); SHOW(cudaGraphAddEmptyNode(&c, clone, &a, 1)); SHOW(cudaGraphAddEmptyNode(&c, g, &none, 1)); SHOW(cudaGraphAddEmptyNode(&c, g, nullptr, 1)); SHOW(cudaGraphAddEmptyNode(nullptr, g, nullptr, 0)); SHOW(cudaGraphCreate(&clone, 1));
  cudaGraphAddEmptyNode(&c, g, nullptr, 0); SHOW(cudaGraphKernelNodeSetParams(c, &p)); cudaGraphNode_t from[] = {a, a}, to[] = {c, b}; SHOW(cudaGraphAddDependencies(g, from, to, nullptr, 2)); shape("after that", g); SHOW(cudaGraphAddDependencies(g, nullptr, nullptr, nullptr, 0));
  size_t count = 4; list[3] = a; VALUE(cudaGraphGetNodes(g, list, &count), "%zu, the rest null %d", count, !list[3]); count = 1; VALUE(cudaGraphGetNodes(g, list, &count), "%zu", count); count = 0; VALUE(cudaGraphGetNodes(g, list, &count), "%zu", count); SHOW(cudaGraphGetNodes(g, list, nullptr));
  p.kernelParams = nullptr; SHOW(cudaGraphAddKernelNode(&c, g, nullptr, 0, &p)); p.kernelParams = args; p.func = nullptr; SHOW(cudaGraphAddKernelNode(&c, g, nullptr, 0, &p)); cudaHostNodeParams host = {}; SHOW(cudaGraphAddHostNode(&c, g, nullptr, 0, &host));
  cudaMemsetParams fill = {d, 0, 0x12345, 2, 2, 1}; cudaGraphCreate(&clone, 0); SHOW(cudaGraphAddMemsetNode(&c, clone, nullptr, 0, &fill)); printf("a wide value: %#x\n", run(ready(clone)));
  fill.elementSize = 3; SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &fill)); fill.elementSize = 4; fill.width = 2000; SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &fill)); SHOW(cudaGraphAddMemcpyNode1D(&c, g, nullptr, 0, d, pin, 5000, cudaMemcpyDefault)); SHOW(cudaGraphAddMemcpyNode1D(&c, g, nullptr, 0, &page, d, 4, cudaMemcpyHostToDevice));
  cudaGraph_t child = capture([] { k(s, 8); }), parent; cudaGraphCreate(&parent, 0); cudaGraphAddChildGraphNode(&a, parent, nullptr, 0, child); cudaGraphAddChildGraphNode(&b, parent, &a, 1, child); cudaGraphDestroy(child); x = ready(parent); cudaGraphDestroy(parent); printf("children outlive their graphs: %d\n", run(x));
  cudaMemset(d, 0, 4); cudaGraphLaunch(x, s); cudaGraphLaunch(x, t); cudaGraphExecDestroy(x); VALUE(cudaMemcpy(&page, d, 4, cudaMemcpyDeviceToHost), "launches in two streams, then destroyed %d", page);
}
