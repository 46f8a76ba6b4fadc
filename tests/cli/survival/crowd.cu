// As many blocks as a GPU holds wait for each other, with shared and local memory in use. The host counts the process's
// mappings meanwhile. With an argument, the last block then makes a wild access to that memory.
#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>

constexpr int kBlocks = 4224, kThreads = 32;
struct State {
  int arrived, released, wrong;
};

__global__ void crowd(volatile State* state, int place, int wild_shared, int wild_local) {
  __shared__ volatile int shared[kThreads];
  volatile int local[16];
  shared[threadIdx.x] = local[place] = blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd_system((int*)&state->arrived, 1);
    while (!state->released) {
    }
  }
  __syncthreads();
  if (shared[threadIdx.x ^ 1] != blockIdx.x || local[place] != blockIdx.x) state->wrong = 1;
  if (blockIdx.x == kBlocks - 1) shared[wild_shared] = local[wild_local] = blockIdx.x;
}

int main(int count, char** arguments) {
  const std::string wild = count > 1 ? arguments[1] : "";
  volatile State* state;
  cudaMallocHost((void**)&state, sizeof(State));
  state->arrived = state->released = state->wrong = 0;
  char* large;
  if (cudaMalloc(&large, 512 << 20) != cudaSuccess) return 1;
  crowd<<<kBlocks, kThreads>>>(state, 3, wild == "shared" ? 1 << 20 : 0, wild == "local" ? -(1 << 20) : 0);
  while (state->arrived < kBlocks && cudaStreamQuery(0) == cudaErrorNotReady) {
  }
  std::ifstream maps("/proc/self/maps");
  const long mappings = std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
  state->released = 1;
  const char* const result = cudaGetErrorName(cudaDeviceSynchronize());
  printf("%s %d %ld\n", result, state->wrong, mappings);
}
