// expect: race
// Barriers order these accesses, but nvcc keeps the value in a register, or reads it through the read-only cache.
#include <initializer_list>
#if CURED
#define RESTRICT
#else
#define RESTRICT __restrict__
#endif

__global__ void read_again(int* RESTRICT cells, int* out) {
  const int before = cells[0];
  __syncthreads();
  if (threadIdx.x == 1) cells[0] = 5;
  __syncthreads();
  out[threadIdx.x] = before + cells[0];  // BUG: remove __restrict__
}
__global__ void rounds(int* RESTRICT cells, int* out) {
  int sum = 0;
  for (int round = 0; round < blockDim.x / 16; round++) {
    if (threadIdx.x == round) cells[blockIdx.x] = round + 1;
    __syncthreads();
    sum += cells[blockIdx.x];  // BUG: remove __restrict__
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
__global__ void aliased(const float* RESTRICT in, float* out) {
  out[threadIdx.x] = 1;
  __syncthreads();
  out[64 + threadIdx.x] = in[63 - threadIdx.x];  // BUG: read it with neither
}
__global__ void own_write(int* cells, int* out) {
  cells[threadIdx.x] = 1;
  out[threadIdx.x] = CURED ? cells[threadIdx.x] : __ldg(cells + threadIdx.x);  // BUG: read it with neither
}

// nvcc reads these anew, or before anything is written.
__global__ void rotate(int* __restrict__ cells, int* out) {
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int next = cells[(threadIdx.x + 1) % 64];
  __syncthreads();
  cells[threadIdx.x] += next;
  __syncthreads();
  out[threadIdx.x] = cells[(threadIdx.x + 1) % 64];
}
__global__ void in_place(const float* __restrict__ in, float* __restrict__ out) { out[threadIdx.x] = in[threadIdx.x] + 1; }

int main() {
  int* data;
  cudaMalloc(&data, 512);
  cudaMemset(data, 0, 512);
  for (auto kernel : {read_again, rounds, own_write, rotate}) kernel<<<1, 64>>>(data, data + 64);
  for (auto kernel : {aliased, in_place}) kernel<<<1, 64>>>((float*)data, (float*)data);
  return cudaFree(data);
}
