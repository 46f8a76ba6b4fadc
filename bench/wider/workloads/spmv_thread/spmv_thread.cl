#define BLOCK 128

#ifdef __OPENCL_VERSION__

// One thread per row.
KERNEL(BLOCK, 1) void spmv(global const int* starts, global const int* columns, global const float* values,
                           global const float* x, global float* y, int n) {
  int row = get_group_id(0) * get_local_size(0) + get_local_id(0);
  if (row >= n) return;
  float sum = 0.0f;
  for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem starts = bench::to_device(p.matrix.starts);
  cl_mem columns = bench::to_device(p.matrix.columns);
  cl_mem values = bench::to_device(p.values);
  cl_mem x = bench::to_device(p.x);
  cl_mem y = bench::to_device(p.y);
  bench::Kernel spmv("spmv");
  auto timing = bench::measure_device([&] {
    spmv(bench::ceil_div(p.n, BLOCK), BLOCK, starts, columns, values, x, y, p.n);
  });
  bench::to_host(p.y, y);
  return bench::report("spmv_thread", timing, p.check());
}
#endif
