#define BLOCK 256

#ifdef __OPENCL_VERSION__

// One thread per vertex, and one launch per level.
KERNEL(BLOCK, 1) void expand(global const int* starts, global const int* edges, global int* depth, int level, int n) {
  int from = get_group_id(0) * get_local_size(0) + get_local_id(0);
  if (from >= n || depth[from] != level) return;
  for (int k = starts[from]; k < starts[from + 1]; k++) {
    int to = edges[k];
    if (depth[to] == 0) depth[to] = level + 1;
  }
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem starts = bench::to_device(p.graph.starts);
  cl_mem edges = bench::to_device(p.graph.columns);
  cl_mem seed = bench::to_device(p.seed);
  cl_mem depth = bench::to_device(p.depth);
  bench::Kernel expand("expand");
  auto timing = bench::measure_device([&] {
    bench::copy(depth, seed, p.n * sizeof(int));
    for (int level = 1; level <= p.levels; level++)
      expand(bench::ceil_div(p.n, BLOCK), BLOCK, starts, edges, depth, level, p.n);
  });
  bench::to_host(p.depth, depth);
  return bench::report("bfs", timing, p.check());
}
#endif
