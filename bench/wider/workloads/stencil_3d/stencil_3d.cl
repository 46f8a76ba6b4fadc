#define BLOCK_X 32
#define BLOCK_Y 8

#ifdef __OPENCL_VERSION__

// Each thread walks along z.
KERNEL(BLOCK_X, BLOCK_Y) void stencil(global const float* in, global float* out, int n) {
  int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_group_id(1) * get_local_size(1) + get_local_id(1);
  if (x >= n || y >= n) return;
  for (int z = 0; z < n; z++) {
    int i = (z * n + y) * n + x;
    if (x == 0 || x == n - 1 || y == 0 || y == n - 1 || z == 0 || z == n - 1)
      out[i] = in[i];
    else
      out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem in = bench::to_device(p.in);
  cl_mem out = bench::to_device(p.out);
  bench::Kernel stencil("stencil");
  auto timing = bench::measure_device([&] {
    bench::Dim grid(bench::ceil_div(p.n, BLOCK_X), bench::ceil_div(p.n, BLOCK_Y)), block(BLOCK_X, BLOCK_Y);
    stencil(grid, block, in, out, p.n);
  });
  bench::to_host(p.out, out);
  return bench::report("stencil_3d", timing, p.check());
}
#endif
