// expect: race
// Races between blocks, plain and volatile. Each is cured as its advice says.
constexpr int kBlocks = 4, kThreads = 64, N = kBlocks * kThreads;
__device__ int rank() { return blockIdx.x * kThreads + threadIdx.x; }
__device__ int lock, ready, tickets;

__global__ void total(int* data, int*) {
  if (threadIdx.x != 0) return;
  if (CURED) atomicAdd(data, 3);
  else *data += 3;  // BUG: use atomicAdd
}
__global__ void volatile_total(int* data, int*) {
  volatile int* sum = data;
  if (CURED) atomicAdd(data, 1);
  else *sum = *sum + 1;  // BUG: use atomicAdd
}
__global__ void smooth(int* data, int* other) {
  const int i = rank();
  int* out = CURED ? data : other;
  if (i + 1 < N) out[i] = other[i + 1] + 1;  // BUG: go to a second buffer
}
__global__ void volatile_exchange(int* data, int* other) {
  volatile int* cells = other + blockIdx.x * kThreads;
  cells[threadIdx.x] = threadIdx.x;  // BUG: put a __syncthreads() between
  if (CURED) __syncthreads();
  data[rank()] = cells[kThreads - 1 - threadIdx.x];
}
__global__ void same_element(int* data, int*) {
  data[CURED ? rank() : threadIdx.x] = blockIdx.x + 7;  // BUG: an index that uses blockIdx
}
__global__ void locked(int* data, int*) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(&lock, 0, 1) != 0) {}
  if (CURED) __threadfence();
  *data += 2;  // BUG: put a __threadfence() before the signal on line 37, and another after the wait on line 33
  if (CURED) __threadfence();
  atomicExch(&lock, 0);
}
__global__ void handed_over(int* data, int* other) {
  volatile int *flag = &ready, *value = other;
  if (rank() == 0) {
    *value = 9;  // BUG: put a __threadfence() before the signal on line 44
    if (CURED) __threadfence();
    *flag = 1;
  } else if (rank() == N - 1) {
    while (*flag == 0) {}
    *data = *value;
  }
}
__global__ void last_block(int* data, int* other) {
  if (threadIdx.x != 0) return;
  __stcg(other + blockIdx.x, 5);  // BUG: put a __threadfence() before the signal on line 54
  if (CURED) __threadfence();
  if (atomicAdd(&tickets, 1) != kBlocks - 1) return;
  for (int block = 0; block < kBlocks; block++) *data += __ldcg(other + block);
}
__global__ void half_atomic(int* data, int*) {
  if (rank() != 100 || CURED) atomicAdd(data, 1);
  else *data += 1;  // BUG: do the update on line 59 with atomicAdd too
}

int main() {
  const struct {
    void (*kernel)(int*, int*);
    int first;
  } cases[] = {{total, 12}, {volatile_total, N}, {smooth, 1},      {volatile_exchange, 63}, {same_element, 7},
               {locked, 8}, {handed_over, 9},    {last_block, 20}, {half_atomic, N}};
  int *data, first, wrong = 0;
  cudaMalloc(&data, 2 * N * sizeof(int));
  for (const auto& each : cases) {
    cudaMemset(data, 0, 2 * N * sizeof(int));
    each.kernel<<<kBlocks, kThreads>>>(data, data + N);
    cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost);
    wrong += first != each.first;
  }
  return cudaFree(data) || wrong;
}
