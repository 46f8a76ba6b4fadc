#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 256

// Each point's coordinates lie together, so neighbouring threads read far apart.
__global__ void assign(const float* points, const float* means, int* labels, int* counts, int n, int centres, int dims) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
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
  atomicAdd(&counts[nearest], 1);
}

int main() {
  Problem p;
  auto* points = bench::to_device(p.points);
  auto* means = bench::to_device(p.means);
  auto* labels = bench::to_device(p.labels);
  auto* counts = bench::to_device(p.counts);
  auto timing = bench::measure_device([&] {
    cudaMemset(counts, 0, p.centres * sizeof(int));
    assign<<<bench::ceil_div(p.n, BLOCK), BLOCK>>>(points, means, labels, counts, p.n, p.centres, p.dims);
  });
  bench::to_host(p.labels, labels);
  bench::to_host(p.counts, counts);
  return bench::report("kmeans", timing, p.check());
}
