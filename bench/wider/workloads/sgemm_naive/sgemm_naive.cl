#define TILE 16

#ifdef __OPENCL_VERSION__

KERNEL(TILE, TILE) void sgemm(global const float* a, global const float* b, global float* c, int n) {
  int col = get_group_id(0) * get_local_size(0) + get_local_id(0), row = get_group_id(1) * get_local_size(1) + get_local_id(1);
  if (row >= n || col >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem a = bench::to_device(p.a);
  cl_mem b = bench::to_device(p.b);
  cl_mem c = bench::to_device(p.c);
  bench::Kernel sgemm("sgemm");
  auto timing = bench::measure_device([&] {
    int tiles = bench::ceil_div(p.n, TILE);
    sgemm(bench::Dim(tiles, tiles), bench::Dim(TILE, TILE), a, b, c, p.n);
  });
  bench::to_host(p.c, c);
  return bench::report("sgemm_naive", timing, p.check());
}
#endif
