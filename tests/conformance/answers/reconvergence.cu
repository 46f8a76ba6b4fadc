// Which lanes run together in loops, in the functions that those call, and after them.
#include <cstdio>

#define KERNEL(name) __global__ void name(const int* in, unsigned* out)

__device__ void note(unsigned* out) {
  const unsigned lanes = __activemask();
  if (threadIdx.x == __ffs(lanes) - 1) atomicAdd(out, lanes * 2654435761u >> 8);
}

KERNEL(long_loop) {
#pragma unroll 1
  for (int trip = 0; trip < 600 + in[threadIdx.x]; ++trip) note(out + trip % 4);
}

KERNEL(after_loop) {
#pragma unroll 1
  for (int trip = 0; trip < in[threadIdx.x]; ++trip) note(out);
  out[1] = __activemask();
}

KERNEL(nested_loops) {
#pragma unroll 1
  for (int outer = 0; outer < 3 + in[threadIdx.x] % 2; ++outer) {
#pragma unroll 1
    for (int inner = 0; inner < in[(threadIdx.x + outer) % 32]; ++inner) note(out + outer);
  }
}

KERNEL(branch_in_loop) {
#pragma unroll 1
  for (int trip = 0; trip < 20 + in[0]; ++trip) {
    if ((in[threadIdx.x] + trip) % 3 == 0) note(out + trip % 4);
  }
}

__device__ __noinline__ void note_apart(unsigned* out) { note(out); }

KERNEL(call_in_loop) {
#pragma unroll 1
  for (int trip = 0; trip < in[threadIdx.x]; ++trip) note_apart(out + trip % 4);
}

// A row for each warp, as in older sparse products: no barrier between the loop and the sum.
KERNEL(volatile_row_sums) {
  __shared__ volatile unsigned sums[48];
  if (threadIdx.x < 16) sums[32 + threadIdx.x] = 0;
  __syncthreads();
  for (int row = 0; row < 300; ++row) {
    sums[threadIdx.x] = 0;
    for (int column = threadIdx.x; column < 37 + row % 200; column += 32) sums[threadIdx.x] += in[column % 32] + row;
    for (int distance = 16; distance > 0; distance /= 2) sums[threadIdx.x] += sums[threadIdx.x + distance];
    if (threadIdx.x == 0) out[row % 4] += sums[0];
    __syncwarp();
  }
}

// Older code also separates the steps of a warp with a fence.
KERNEL(fenced_steps) {
  __shared__ float values[32];
  float own = in[threadIdx.x];
  for (int step = 0; step < 5; ++step) {
    values[threadIdx.x] = own;
    __threadfence_block();
    own = fmodf(own + values[threadIdx.x ^ (16 >> step)] * 3 + rintf(tanf(own) * 0), 1021);
    __threadfence_block();
  }
  if (threadIdx.x < 4) out[threadIdx.x] = own;
}

void run(const char* name, void (*kernel)(const int*, unsigned*)) {
  int* cells;
  int values[36] = {};
  for (int lane = 0; lane < 32; ++lane) values[lane] = (lane * 5 + 3) % 7;
  cudaMalloc(&cells, sizeof values);
  cudaMemcpy(cells, values, sizeof values, cudaMemcpyHostToDevice);
  kernel<<<1, 32>>>(cells, (unsigned*)cells + 32);
  cudaMemcpy(values, cells, sizeof values, cudaMemcpyDeviceToHost);
  printf("%s: %x %x %x %x\n", name, values[32], values[33], values[34], values[35]);
  cudaFree(cells);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(long_loop);
  RUN(after_loop);
  RUN(nested_loops);
  RUN(branch_in_loop);
  RUN(call_in_loop);
  RUN(volatile_row_sums);
  RUN(fenced_steps);
}
