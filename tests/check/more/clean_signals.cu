// expect: clean
// Volatile, cache-hinted and plain accesses that other threads are meant to change meanwhile.
#include <initializer_list>
__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void stop_early(volatile int* cells) {
  if (cells[0]) return;
  if (rank() % 50 == 49) cells[0] = 1;
}
__global__ void prune(volatile int* cells) {
  const int gain = rank() * 37 % 101;
  if (gain > cells[0]) atomicMax((int*)cells, gain);
}
__global__ void take_turns(volatile int* cells) {
  if (threadIdx.x != 0) return;
  while (cells[0] != blockIdx.x) {}
  cells[0] = blockIdx.x + 1;
}
__global__ void look_back(volatile int* cells) {
  if (threadIdx.x != 0) return;
  int before = blockIdx.x == 0 ? 1 : cells[blockIdx.x - 1];
  while (before < 1) before = cells[blockIdx.x - 1];
  cells[blockIdx.x] = before + 1;
}
__global__ void poll_past_cache(volatile int* cells) {
  int* flags = (int*)cells;
  if (threadIdx.x != 0) return;
  while (blockIdx.x != 0 && __ldcg(flags + blockIdx.x - 1) == 0) {}
  __stcg(flags + blockIdx.x, 1);
}
__global__ void unlock_by_store(volatile int* cells) {
  if (threadIdx.x != 0) return;
  while (cells[0] != 0 || atomicCAS((int*)cells, 0, 1) != 0) {}
  __threadfence();
  cells[1] = cells[1] + 1;
  __threadfence();
  cells[0] = 0;
}
__global__ void insert(volatile int* cells) {
  int* keys = (int*)cells;
  const int key = 1 + rank() % 20;
  for (int slot = key * 7 % 8;; slot++) {
    int found = keys[slot];
    if (found == 0) found = atomicCAS(keys + slot, 0, key);
    if (found == 0 || found == key) return;
  }
}
__global__ void multiply(volatile int* cells) {
  auto* word = (unsigned long long*)cells;
  double seen = *(double*)word, expected;
  do {
    expected = seen;
    seen = __longlong_as_double(atomicCAS(word, __double_as_longlong(expected), __double_as_longlong(expected + 1)));
  } while (seen != expected);
}

int main() {
  int* cells;
  cudaMalloc(&cells, 256);
  for (auto kernel : {stop_early, prune, take_turns, look_back, poll_past_cache, unlock_by_store, insert, multiply}) {
    cudaMemset(cells, 0, 256);
    kernel<<<4, 64>>>(cells);
  }
  return cudaFree(cells);
}
