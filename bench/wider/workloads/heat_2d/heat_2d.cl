#define TILE 16

#ifdef __OPENCL_VERSION__

// The threads at a tile's edges also load its halo. n is a multiple of TILE.
KERNEL(TILE, TILE) void heat(global const float* in, global float* out, int n) {
  local float tile[TILE + 2][TILE + 2];
  int tx = get_local_id(0) + 1, ty = get_local_id(1) + 1;
  int x = get_group_id(0) * TILE + get_local_id(0), y = get_group_id(1) * TILE + get_local_id(1);
  tile[ty][tx] = in[y * n + x];
  if (tx == 1) tile[ty][0] = in[y * n + max(x - 1, 0)];
  if (tx == TILE) tile[ty][TILE + 1] = in[y * n + min(x + 1, n - 1)];
  if (ty == 1) tile[0][tx] = in[max(y - 1, 0) * n + x];
  if (ty == TILE) tile[TILE + 1][tx] = in[min(y + 1, n - 1) * n + x];
  sync_group();
  out[y * n + x] = 0.2f * (tile[ty][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx]);
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem in = bench::to_device(p.in);
  cl_mem out = bench::to_device(p.out);
  bench::Kernel heat("heat");
  auto timing = bench::measure_device([&] {
    heat(bench::Dim(p.n / TILE, p.n / TILE), bench::Dim(TILE, TILE), in, out, p.n);
  });
  bench::to_host(p.out, out);
  return bench::report("heat_2d", timing, p.check());
}
#endif
