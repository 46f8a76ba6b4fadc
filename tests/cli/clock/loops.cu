// Prints the milliseconds that a conditional node takes, whose body has two kernels of 1 ms side by side.
#include <cstdio>

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void count_down(int* trips, cudaGraphConditionalHandle more) { cudaGraphSetConditional(more, --*trips); }

int main() {
  int kilohertz, *trips, three = 3;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  long long cycles = kilohertz;
  cudaMalloc(&trips, sizeof three);
  cudaMemcpy(trips, &three, sizeof three, cudaMemcpyHostToDevice);
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t node;
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  loop.conditional = {0, cudaGraphCondTypeWhile, 1};
  cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  cudaGraphAddNode(&node, graph, nullptr, 0, &loop);
  void *spin_arguments[] = {&cycles}, *count_arguments[] = {&trips, &loop.conditional.handle};
  const cudaKernelNodeParams body[] = {{(void*)spin, 1, 32, 0, spin_arguments},
                                       {(void*)spin, 1, 32, 0, spin_arguments},
                                       {(void*)count_down, 1, 1, 0, count_arguments}};
  for (const auto& kernel : body) cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], nullptr, 0, &kernel);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start);
  cudaGraphLaunch(executable, 0);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  printf("%.0f\n", ms);
}
