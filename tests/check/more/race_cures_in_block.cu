// expect: race
// Races within a block. Each is cured as its advice says.
#include <cstdio>
constexpr int N = 128;

__global__ void tally(int* data) {
  if (CURED) atomicAdd(&data[threadIdx.x % 4], 1);
  else data[threadIdx.x % 4]++;  // BUG: use atomicAdd
}
__global__ void tally_spelled_out(int* data) {
  __shared__ float sums[2];
  if (threadIdx.x < 2) sums[threadIdx.x] = 0;
  __syncthreads();
  if (CURED) atomicAdd(&sums[threadIdx.x & 1], 2.f * threadIdx.x);
  else sums[threadIdx.x & 1] = sums[threadIdx.x & 1] + 2.f * threadIdx.x;  // BUG: use atomicAdd
  __syncthreads();
  data[threadIdx.x] = sums[0];
}
__global__ void largest(int* data) {
  const int value = threadIdx.x * 37 % 101;
  if (CURED) atomicMax(data, value);
  else if (value > *data) *data = value;  // BUG: use atomicMax
}
__global__ void flags(int* data) {
  if (CURED) atomicOr(data, 1 << threadIdx.x % 8);
  else *data |= 1 << threadIdx.x % 8;  // BUG: use atomicOr
}
__global__ void rotate(int* data) {
  __shared__ int stage[N];
  stage[threadIdx.x] = threadIdx.x;  // BUG: put a __syncthreads() between the write on line 30 and the read on line 32
  if (CURED) __syncthreads();
  data[threadIdx.x] = stage[(threadIdx.x + 1) % N];
}
__global__ void swap_pairs(int* data) {
  __shared__ int stage[N];
  stage[threadIdx.x] = threadIdx.x;  // BUG: put a __syncwarp() between the write on line 36 and the read on line 38
  if (CURED) __syncwarp();
  data[threadIdx.x] = stage[threadIdx.x ^ 1];
}
__global__ void too_narrow(int* data) {
  __shared__ int stage[N];
  stage[threadIdx.x] = threadIdx.x;  // BUG: the __syncwarp() on line 43 must be a __syncthreads()
  CURED ? __syncthreads() : __syncwarp();
  data[threadIdx.x] = stage[N - 1 - threadIdx.x];
}
__global__ void tiles(int* data) {
  __shared__ int tile[N];
  for (int round = 0; round < 3; round++) {
    tile[threadIdx.x] = round + threadIdx.x;  // BUG: put a __syncthreads() at the end of the loop's body
    __syncthreads();
    data[threadIdx.x] += tile[N - 1 - threadIdx.x];
    if (CURED) __syncthreads();
  }
}
__global__ void tree(int* data) {
  __shared__ int part[N];
  const int t = threadIdx.x;
  part[t] = t;
  __syncthreads();
  for (int step = N / 2; step > 0; step /= 2) {
    if (t < step) part[t] += part[t + step];  // BUG: put a __syncthreads() at the end of the loop's body
    if (CURED) __syncthreads();
  }
  if (t == 0) *data = part[0];
}
__global__ void scan(int* data) {
  __shared__ int sums[N];
  const int t = threadIdx.x;
  sums[t] = 1;
  __syncthreads();
  for (int step = 1; step < N; step *= 2) {
    if (CURED) {
      const int left = t >= step ? sums[t - step] : 0;
      __syncthreads();
      sums[t] += left;
    } else if (t >= step) {
      sums[t] += sums[t - step];  // BUG: split line 77: read into a variable, then put a __syncthreads(), then write
    }
    __syncthreads();
  }
  data[t] = sums[N - 1 - t];
}
__global__ void clear_and_count(int* data) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // BUG: put a __syncthreads() between the write on line 85 and the atomic on line 87
  if (CURED) __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  data[threadIdx.x] = count;
}
__global__ void one_target(int* data) {
  data[CURED ? threadIdx.x : 0] = threadIdx.x + 5;  // BUG: which no barrier mends
}
__global__ void after_loop(int* data) {
  __shared__ int total;
  for (int round = 0; round < 3; round++) {
    if (threadIdx.x == N - 1) total = round;  // BUG: put a __syncthreads() after the loop that has the write on line 97
  }
  if (CURED) __syncthreads();
  data[threadIdx.x] = total;
}
__global__ void take_slots(int* data) {
  if (CURED || *data < 1000) atomicAdd(data, 1);  // BUG: go by what the atomic returns
}

int main() {
  const struct {
    void (*kernel)(int*);
    int first;
  } cases[] = {{tally, 32},       {tally_spelled_out, 8064}, {largest, 100}, {flags, 255}, {rotate, 1},
               {swap_pairs, 1},   {too_narrow, 127},         {tiles, 384},   {tree, 8128}, {scan, 128},
               {clear_and_count, 128}, {one_target, 5}, {after_loop, 2}, {take_slots, 128}};
  int *data, first, wrong = 0;
  cudaMalloc(&data, N * sizeof(int));
  for (const auto& each : cases) {
    cudaMemset(data, 0, N * sizeof(int));
    each.kernel<<<1, N>>>(data);
    cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost);
    wrong += first != each.first;
  }
  return cudaFree(data) || wrong;
}
