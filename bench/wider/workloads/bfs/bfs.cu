#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 256

// One thread per vertex, and one launch per level.
__global__ void expand(const int* starts, const int* edges, int* depth, int level, int n) {
  int from = blockIdx.x * blockDim.x + threadIdx.x;
  if (from >= n || depth[from] != level) return;
  for (int k = starts[from]; k < starts[from + 1]; k++) {
    int to = edges[k];
    if (depth[to] == 0) depth[to] = level + 1;
  }
}

int main() {
  Problem p;
  auto* starts = bench::to_device(p.graph.starts);
  auto* edges = bench::to_device(p.graph.columns);
  auto* seed = bench::to_device(p.seed);
  auto* depth = bench::to_device(p.depth);
  auto timing = bench::measure_device([&] {
    cudaMemcpy(depth, seed, p.n * sizeof(int), cudaMemcpyDeviceToDevice);
    for (int level = 1; level <= p.levels; level++)
      expand<<<bench::ceil_div(p.n, BLOCK), BLOCK>>>(starts, edges, depth, level, p.n);
  });
  bench::to_host(p.depth, depth);
  return bench::report("bfs", timing, p.check());
}
