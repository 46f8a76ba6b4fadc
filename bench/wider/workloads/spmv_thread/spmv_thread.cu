#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 128

// One thread per row.
__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x, float* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0.0f;
  for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

int main() {
  Problem p;
  auto* starts = bench::to_device(p.matrix.starts);
  auto* columns = bench::to_device(p.matrix.columns);
  auto* values = bench::to_device(p.values);
  auto* x = bench::to_device(p.x);
  auto* y = bench::to_device(p.y);
  auto timing = bench::measure_device([&] {
    spmv<<<bench::ceil_div(p.n, BLOCK), BLOCK>>>(starts, columns, values, x, y, p.n);
  });
  bench::to_host(p.y, y);
  return bench::report("spmv_thread", timing, p.check());
}
