// For probes of graphs. Each kernel node appends its digit to one number, which so tells what ran and in what order.
#pragma once

#include "api_cases.h"

using Node = cudaGraphNode_t;
int* d;

__global__ void digit(int* p, int n) { *p = *p * 10 + n; }

inline cudaGraph_t fresh() {
  if (!d) cudaMalloc(&d, 4096), cudaMemset(d, 0, 4096);
  cudaGraph_t g;
  cudaGraphCreate(&g, 0);
  return g;
}
template <class... Arguments>
Node add_kernel(cudaGraph_t g, Node after, void (*function)(Arguments...), Arguments... values) {
  void* arguments[] = {&values...};
  const cudaKernelNodeParams k = {(void*)function, dim3(1), dim3(1), 0, arguments, nullptr};
  Node node = nullptr;
  if (const cudaError_t status = cudaGraphAddKernelNode(&node, g, &after, after ? 1 : 0, &k))
    printf("(adding a kernel: %d) ", status);
  return node;
}
inline Node add_digit(cudaGraph_t g, int n, Node after = nullptr) { return add_kernel(g, after, digit, d, n); }
inline cudaGraphExec_t ready(cudaGraph_t g, int flags = 0) {
  cudaGraphExec_t e = nullptr;
  if (const cudaError_t status = cudaGraphInstantiate(&e, g, flags)) printf("(instantiating: %d) ", status);
  return e;
}
// The number, or minus the error.
inline int run(cudaGraphExec_t e) {
  cudaMemset(d, 0, 4);
  const cudaError_t status = cudaGraphLaunch(e, 0);
  return status ? -status : word_at(d);
}
inline int run(cudaGraph_t g) {
  cudaGraphExec_t e;
  if (const cudaError_t status = cudaGraphInstantiate(&e, g, 0)) return -status;
  const int result = run(e);
  cudaGraphExecDestroy(e);
  return result;
}
inline int nodes(cudaGraph_t g) {
  size_t count = 0;
  const cudaError_t status = cudaGraphGetNodes(g, nullptr, &count);
  return status ? -status : count;
}
inline int edges(cudaGraph_t g) {
  size_t count = 0;
  const cudaError_t status = cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &count);
  return status ? -status : count;
}
inline Node node_at(cudaGraph_t g, int index) {
  Node all[16] = {};
  size_t count = 16;
  cudaGraphGetNodes(g, all, &count);
  return all[index];
}
inline int type_of(Node node) {
  cudaGraphNodeType type;
  const cudaError_t status = cudaGraphNodeGetType(node, &type);
  return status ? -status : type;
}
inline int update(cudaGraphExec_t e, cudaGraph_t g) {
  cudaGraphExecUpdateResultInfo info = {};
  const cudaError_t status = cudaGraphExecUpdate(e, g, &info);
  return status * 100 + info.result;
}
