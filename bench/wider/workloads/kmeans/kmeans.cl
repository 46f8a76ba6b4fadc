#define BLOCK 256

#ifdef __OPENCL_VERSION__

// Each point's coordinates lie together, so neighbouring threads read far apart.
KERNEL(BLOCK, 1) void assign(global const float* points, global const float* means, global int* labels,
                             global int* counts, int n, int centres, int dims) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  if (i >= n) return;
  float least = INFINITY;
  int nearest = 0;
  for (int k = 0; k < centres; k++) {
    float distance = 0.0f;
    for (int d = 0; d < dims; d++) {
      float gap = points[i * dims + d] - means[k * dims + d];
      distance += gap * gap;
    }
    if (distance < least) least = distance, nearest = k;
  }
  labels[i] = nearest;
  atomic_add(&counts[nearest], 1);
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem points = bench::to_device(p.points);
  cl_mem means = bench::to_device(p.means);
  cl_mem labels = bench::to_device(p.labels);
  cl_mem counts = bench::to_device(p.counts);
  bench::Kernel assign("assign");
  auto timing = bench::measure_device([&] {
    bench::zero(counts, p.centres * sizeof(int));
    assign(bench::ceil_div(p.n, BLOCK), BLOCK, points, means, labels, counts, p.n, p.centres, p.dims);
  });
  bench::to_host(p.labels, labels);
  bench::to_host(p.counts, counts);
  return bench::report("kmeans", timing, p.check());
}
#endif
