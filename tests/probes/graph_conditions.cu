// Conditional nodes: which bodies run, how long a handle keeps its value, and what is refused.
#include "graph_cases.h"

using Handle = cudaGraphConditionalHandle;
__global__ void set(Handle h, unsigned value) { cudaGraphSetConditional(h, value); }
__global__ void set_from(Handle h, int* value) { cudaGraphSetConditional(h, *value); }
__global__ void while_below(Handle h, int* p, int limit) { cudaGraphSetConditional(h, *p < limit); }
__global__ void add_one(int* p) { ++*p; }

Handle handle(cudaGraph_t g, unsigned initial = 0, unsigned flags = cudaGraphCondAssignDefault) {
  Handle h = 0;
  if (const cudaError_t status = cudaGraphConditionalHandleCreate(&h, g, initial, flags)) printf("(making a handle: %d) ", status);
  return h;
}
Node last;
cudaGraph_t* bodies;
int add(cudaGraph_t g, Handle h, int type, unsigned size = 1, Node after = nullptr) {
  cudaGraphNodeParams p = {cudaGraphNodeTypeConditional};
  p.conditional.handle = h; p.conditional.type = (cudaGraphConditionalNodeType)type; p.conditional.size = size;
  const cudaError_t status = cudaGraphAddNode(&last, g, &after, nullptr, after ? 1 : 0, &p);
  bodies = p.conditional.phGraph_out;
  return status;
}
enum { If, While, Switch };
cudaGraph_t choice(int type, unsigned size, int first_digit = 1) {
  cudaGraph_t g = fresh();
  const Handle h = handle(g);
  add(g, h, type, size, add_kernel(g, nullptr, set_from, h, d + 1));
  for (unsigned i = 0; i < size; ++i) add_digit(bodies[i], first_digit + i);
  add_digit(g, 9, last);
  return g;
}
void try_values(const char* name, cudaGraphExec_t e) {
  printf("%s:", name);
  for (int value : {0, 1, 2, 3, 256, -1}) cudaMemcpy(d + 1, &value, 4, cudaMemcpyHostToDevice), printf(" %d", run(e));
  puts("");
}

void running() {
  try_values("if", ready(choice(If, 1))); try_values("if and else", ready(choice(If, 2))); try_values("switch", ready(choice(Switch, 3))); try_values("switch of one", ready(choice(Switch, 1)));
  cudaGraph_t g = fresh();
  Handle h = handle(g, 1);
  add(g, h, While); SHOW(type_of(last));
  add_kernel(bodies[0], add_kernel(bodies[0], nullptr, add_one, d), while_below, h, d, 1000);
  cudaGraphExec_t e = ready(g);
  SHOW(run(e)); SHOW(run(e));
  g = fresh(); h = handle(g, 0); add(g, h, While); add_digit(bodies[0], 1); printf("a loop that never starts: %d\n", run(g));
  g = fresh(); h = handle(g, 1); add(g, h, If); add_digit(g, 2, last); printf("an empty body: %d\n", run(g));
  g = fresh(); h = handle(g, 1); add(g, h, If, 2); add_kernel(bodies[0], add_digit(bodies[0], 1), set, h, 0u); add_digit(bodies[1], 2); e = ready(g);
  printf("a body clears its own condition: %d", run(e)); printf(" %d\n", run(e));
  for (const bool on_outer : {true, false}) {
    g = fresh(); h = handle(g, 1); add(g, h, While);
    const cudaGraph_t body = bodies[0];
    const Handle inner = handle(on_outer ? g : body, 1);
    printf("nested, the handle made for the %s: ", on_outer ? "whole" : "body");
    if (const int status = add(body, inner, If, 2)) { printf("%d\n", status); continue; }
    add_kernel(bodies[0], add_digit(bodies[0], 1), set, inner, 0u); add_digit(bodies[1], 2);
    add_kernel(body, last, while_below, h, d, 1000);
    e = ready(g); printf("%d", run(e)); printf(" %d\n", run(e));
  }
  g = fresh(); h = handle(g, 0, 0);
  Node setter = add_kernel(g, nullptr, set, h, 1u);
  add(g, h, If, 2, setter); add_digit(bodies[0], 1); add_digit(bodies[1], 2); e = ready(g);
  Node in_body = node_at(bodies[0], 0);
  SHOW(run(e)); SHOW(cudaGraphNodeSetEnabled(e, setter, 0)); printf("with no default, after a launch that set it: %d\n", run(e)); cudaGraphNodeSetEnabled(e, setter, 1);
  int seven = 7; void* arguments[] = {&d, &seven};
  const cudaKernelNodeParams k = {(void*)digit, dim3(1), dim3(1), 0, arguments, nullptr};
  SHOW(cudaGraphExecKernelNodeSetParams(e, in_body, &k)); SHOW(run(e)); SHOW(cudaGraphNodeSetEnabled(e, in_body, 0)); SHOW(run(e)); SHOW(cudaGraphNodeSetEnabled(e, last, 0));
  cudaGraphDestroy(g); SHOW(run(e));
  g = fresh(); h = handle(g, 1); add(g, h, If);
  cudaMemsetParams m = {d + 2, 0, 5, 4, 1, 1}; Node a, b; cudaGraph_t child = fresh(); add_digit(child, 3);
  cudaGraphAddMemsetNode(&a, bodies[0], nullptr, 0, &m); cudaGraphAddMemcpyNode1D(&b, bodies[0], &a, 1, d, d + 2, 4, cudaMemcpyDeviceToDevice); cudaGraphAddChildGraphNode(&a, bodies[0], &b, 1, child);
  printf("a fill, a copy and a child: %d\n", run(g));
}

void updating() {
  cudaGraph_t g = choice(If, 2);
  cudaGraphExec_t e = ready(g);
  SHOW(update(e, g)); SHOW(update(e, choice(If, 2, 5))); try_values("updated", e); SHOW(update(e, choice(If, 1))); SHOW(update(e, choice(Switch, 2)));
}

void nothing(void*) {}
cudaGraph_t body_of_new(cudaGraph_t* g) { *g = fresh(); add(*g, handle(*g, 1), If); return bodies[0]; }
void outcome(const char* name, int added, cudaGraph_t g) {
  cudaGraphInstantiateParams how = {};
  cudaGraphExec_t e;
  const cudaError_t status = cudaGraphInstantiateWithParams(&e, g, &how);
  printf("%s: added %d, instantiated %d, result %d, blames a node %d\n", name, added, status, how.result_out, how.errNode_out != nullptr);
}

void refusals() {
  cudaGraph_t g = fresh(), clone;
  Handle h;
  Node n;
  cudaGraphExec_t e, second;
  SHOW(cudaGraphConditionalHandleCreate(nullptr, g)); SHOW(cudaGraphConditionalHandleCreate(&h, nullptr)); SHOW(cudaGraphConditionalHandleCreate(&h, g, 0, 2)); SHOW(cudaGraphConditionalHandleCreate(&h, g, 1, 0));
  outcome("an unused handle", 0, g); SHOW(cudaGraphClone(&clone, g));
  g = fresh(); h = handle(g);
  SHOW(add(g, h, If, 0)); SHOW(add(g, h, If, 3)); SHOW(add(g, h, While, 2)); SHOW(add(g, h, Switch, 0)); SHOW(add(g, h, 3));
  g = fresh(); h = handle(g);
  SHOW(add(g, h, Switch, 40));
  const cudaGraph_t body = bodies[0];
  const Node conditional = last;
  SHOW(add(g, h, If)); SHOW(cudaGraphClone(&clone, g)); SHOW(cudaGraphAddChildGraphNode(&n, fresh(), nullptr, 0, g)); SHOW(cudaGraphInstantiate(&e, g, 0)); SHOW(cudaGraphInstantiate(&second, g, 0));
  cudaGraphExecDestroy(e); SHOW(cudaGraphInstantiate(&second, g, 0)); SHOW(cudaGraphClone(&clone, body)); SHOW(cudaGraphInstantiate(&e, body, 0)); SHOW(cudaGraphChildGraphNodeGetGraph(conditional, &clone));
  cudaGraphNodeParams p = {cudaGraphNodeTypeConditional};
  p.conditional.handle = h; p.conditional.type = cudaGraphCondTypeSwitch; p.conditional.size = 40;
  SHOW(cudaGraphNodeSetParams(conditional, &p)); SHOW(cudaGraphExecNodeSetParams(second, conditional, &p));
  g = fresh(); int added = add(g, handle(fresh()), If); outcome("another graph's handle", added, g);
  const cudaHostNodeParams host = {nothing, nullptr};
  added = cudaGraphAddHostNode(&n, body_of_new(&g), nullptr, 0, &host); outcome("a host function in a body", added, g);
  cudaEvent_t event; cudaEventCreate(&event);
  added = cudaGraphAddEventRecordNode(&n, body_of_new(&g), nullptr, 0, event); outcome("an event in a body", added, g);
  cudaMemAllocNodeParams memory = {};
  memory.bytesize = 64; memory.poolProps.allocType = cudaMemAllocationTypePinned; memory.poolProps.location.type = cudaMemLocationTypeDevice;
  added = cudaGraphAddMemAllocNode(&n, body_of_new(&g), nullptr, 0, &memory); outcome("an allocation in a body", added, g);
  static int pageable; int* pinned; cudaMallocHost(&pinned, 4);
  added = cudaGraphAddMemcpyNode1D(&n, body_of_new(&g), nullptr, 0, &pageable, d, 4, cudaMemcpyDefault); outcome("a copy to pageable memory", added, g);
  added = cudaGraphAddMemcpyNode1D(&n, body_of_new(&g), nullptr, 0, d, &pageable, 4, cudaMemcpyDefault); outcome("a copy from pageable memory", added, g);
  added = cudaGraphAddMemcpyNode1D(&n, body_of_new(&g), nullptr, 0, pinned, d, 4, cudaMemcpyDefault); outcome("a copy to pinned memory", added, g);
  clone = fresh(); cudaGraphAddHostNode(&n, clone, nullptr, 0, &host);
  added = cudaGraphAddChildGraphNode(&n, body_of_new(&g), nullptr, 0, clone); outcome("a child with a host function", added, g);
  body_of_new(&g); added = cudaGraphAddHostNode(&n, g, nullptr, 0, &host); outcome("a host function beside it", added, g);
  body_of_new(&g); added = cudaGraphDestroyNode(last); outcome("destroyed", added, g);
  SHOW(cudaGraphDestroy(body_of_new(&g)));
}

void outside_a_graph() {
  cudaGraph_t g = fresh();
  const Handle h = handle(g, 0, 0);
  add(g, h, If); ready(g);
  set<<<1, 1>>>(h, 1);
  SHOW(cudaGetLastError()); SHOW(cudaDeviceSynchronize()); SHOW(add(g, 0, If));
}

int main() { SECTION(running); SECTION(updating); SECTION(refusals); SECTION(outside_a_graph); }
