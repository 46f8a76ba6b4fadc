#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 128

// One warp per row. n is a multiple of the warps in a block.
__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x, float* y, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0.0f;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += 32) sum += values[k] * x[columns[k]];
  for (int offset = 16; offset > 0; offset >>= 1) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (lane == 0) y[row] = sum;
}

int main() {
  Problem p;
  auto* starts = bench::to_device(p.matrix.starts);
  auto* columns = bench::to_device(p.matrix.columns);
  auto* values = bench::to_device(p.values);
  auto* x = bench::to_device(p.x);
  auto* y = bench::to_device(p.y);
  auto timing = bench::measure_device([&] {
    spmv<<<p.n * 32 / BLOCK, BLOCK>>>(starts, columns, values, x, y, p.n);
  });
  bench::to_host(p.y, y);
  return bench::report("spmv_warp", timing, p.check());
}
