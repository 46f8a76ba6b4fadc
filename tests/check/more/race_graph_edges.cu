// expect: race
// Only a graph's edges order its nodes, however it was built.
__global__ void produce(int* cells) { cells[threadIdx.x] = 1; }
__global__ void consume(int* cells) { cells[32 + threadIdx.x] = cells[threadIdx.x]; }  // BUG: no edge between the launch on line 39 and the launch on line 41
__global__ void increment(int* cells) { cells[threadIdx.x]++; }  // BUG: no edge between the fill on line 27 and the launch
__global__ void twice(int* cells) { cells[threadIdx.x] *= 2; }

cudaGraphNode_t add(cudaGraph_t graph, void (*kernel)(int*), int* cells, cudaGraphNode_t* after, int count) {
  void* arguments[] = {&cells};
  const cudaKernelNodeParams launch = {(void*)kernel, 1, 32, 0, arguments};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, after, count, &launch);
  return node;
}

int main() {
  int *cells, host[128];
  cudaMalloc(&cells, sizeof host);
  cudaMemset(cells, 0, sizeof host);
  cudaGraph_t built, child, captured;
  cudaGraphCreate(&built, 0);
  cudaGraphCreate(&child, 0);

  // A diamond, one of whose sides is a child graph. The other lacks its edge from the top.
  cudaGraphNode_t top, sides[2], joined;
  const cudaMemsetParams fill = {cells + 64, 0, 3, 4, 64, 1};
  cudaGraphAddMemsetNode(&top, built, nullptr, 0, &fill);
  sides[0] = add(built, increment, cells + 64, &top, CURED);
  add(child, twice, cells + 96, nullptr, 0);
  cudaGraphAddChildGraphNode(&sides[1], built, &top, 1, child);
  cudaGraphAddEmptyNode(&joined, built, sides, 2);
  add(built, twice, cells + 80, &joined, 1);

  cudaStream_t first, second;
  cudaEvent_t forked, produced, ended;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaEventCreate(&forked), cudaEventCreate(&produced), cudaEventCreate(&ended);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal), cudaEventRecord(forked, first);
  produce<<<1, 32, 0, first>>>(cells);
  cudaEventRecord(produced, first), cudaStreamWaitEvent(second, CURED ? produced : forked);
  consume<<<1, 32, 0, second>>>(cells);
  cudaEventRecord(ended, second), cudaStreamWaitEvent(first, ended);
  cudaStreamEndCapture(first, &captured);

  for (cudaGraph_t graph : {built, captured}) {
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, first);
    cudaGraphLaunch(executable, second);
  }
  cudaMemcpy(host, cells, sizeof host, cudaMemcpyDeviceToHost);
  return cudaFree(cells) || host[32] != 1 || host[80] != 8 || host[96] != 12;
}
