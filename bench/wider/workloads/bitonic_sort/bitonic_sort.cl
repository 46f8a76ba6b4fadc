#define BLOCK 512

#ifdef __OPENCL_VERSION__

// Does the steps of runs from `first` to `last` whose partners lie within a block.
KERNEL(BLOCK, 1) void sort_block(global unsigned* keys, int first, int last) {
  local unsigned slice[BLOCK];
  int t = get_local_id(0), i = get_group_id(0) * BLOCK + t;
  slice[t] = keys[i];
  sync_group();
  for (int run = first; run <= last; run *= 2) {
    for (int gap = min(run, BLOCK) / 2; gap > 0; gap /= 2) {
      int partner = t ^ gap;
      if (partner > t) {
        unsigned a = slice[t], b = slice[partner];
        if ((a > b) == ((i & run) == 0)) {
          slice[t] = b;
          slice[partner] = a;
        }
      }
      sync_group();
    }
  }
  keys[i] = slice[t];
}

KERNEL(BLOCK, 1) void merge_step(global unsigned* keys, int run, int gap) {
  int pair = get_group_id(0) * get_local_size(0) + get_local_id(0);
  int i = 2 * pair - (pair & (gap - 1));
  unsigned a = keys[i], b = keys[i + gap];
  if ((a > b) == ((i & run) == 0)) {
    keys[i] = b;
    keys[i + gap] = a;
  }
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem in = bench::to_device(p.in);
  cl_mem keys = bench::to_device(p.keys);
  bench::Kernel sort_block("sort_block");
  bench::Kernel merge_step("merge_step");
  auto timing = bench::measure_device([&] {
    bench::copy(keys, in, p.n * sizeof(unsigned));
    sort_block(p.n / BLOCK, BLOCK, keys, 2, BLOCK);
    for (int run = 2 * BLOCK; run <= p.n; run *= 2) {
      for (int gap = run / 2; gap >= BLOCK; gap /= 2) merge_step(p.n / 2 / BLOCK, BLOCK, keys, run, gap);
      sort_block(p.n / BLOCK, BLOCK, keys, run, run);
    }
  });
  bench::to_host(p.keys, keys);
  return bench::report("bitonic_sort", timing, p.check());
}
#endif
