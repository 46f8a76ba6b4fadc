// expect: race
// A conditional node's body has its own edges. Its trips follow each other, and lie between the nodes around it.
__global__ void produce(int* cells) { cells[threadIdx.x] = cells[32 + threadIdx.x] + 1; }
__global__ void consume(int* cells, cudaGraphConditionalHandle more) {
  const int value = cells[threadIdx.x];  // BUG
  cells[32 + threadIdx.x] = value;  // BUG
  if (threadIdx.x == 0) cudaGraphSetConditional(more, value < 3);
}

int main() {
  int *cells, last = 0;
  cudaMalloc(&cells, 64 * sizeof(int));
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t cleared, loop, produced, node;
  const cudaMemsetParams fill = {cells, 0, 0, 4, 64, 1};
  cudaGraphAddMemsetNode(&cleared, graph, nullptr, 0, &fill);
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  params.conditional = {0, cudaGraphCondTypeWhile, 1};
  cudaGraphConditionalHandleCreate(&params.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  cudaGraphAddNode(&loop, graph, &cleared, nullptr, 1, &params);
  void* arguments[] = {&cells, &params.conditional.handle};
  cudaKernelNodeParams launch = {(void*)produce, 1, 32, 0, arguments};
  cudaGraphAddKernelNode(&produced, params.conditional.phGraph_out[0], nullptr, 0, &launch);
  launch.func = (void*)consume;
  cudaGraphAddKernelNode(&node, params.conditional.phGraph_out[0], &produced, CURED, &launch);
  cudaGraphAddMemcpyNode1D(&node, graph, &loop, 1, &last, cells + 32, sizeof last, cudaMemcpyDeviceToHost);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, 0);
  return cudaFree(cells) || last != 3;
}
