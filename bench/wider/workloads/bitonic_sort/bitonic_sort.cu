#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 512

// Does the steps of runs from `first` to `last` whose partners lie within a block.
__global__ void sort_block(unsigned* keys, int first, int last) {
  __shared__ unsigned slice[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  slice[t] = keys[i];
  __syncthreads();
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
      __syncthreads();
    }
  }
  keys[i] = slice[t];
}

__global__ void merge_step(unsigned* keys, int run, int gap) {
  int pair = blockIdx.x * blockDim.x + threadIdx.x;
  int i = 2 * pair - (pair & (gap - 1));
  unsigned a = keys[i], b = keys[i + gap];
  if ((a > b) == ((i & run) == 0)) {
    keys[i] = b;
    keys[i + gap] = a;
  }
}

int main() {
  Problem p;
  auto* in = bench::to_device(p.in);
  auto* keys = bench::to_device(p.keys);
  auto timing = bench::measure_device([&] {
    cudaMemcpy(keys, in, p.n * sizeof(unsigned), cudaMemcpyDeviceToDevice);
    sort_block<<<p.n / BLOCK, BLOCK>>>(keys, 2, BLOCK);
    for (int run = 2 * BLOCK; run <= p.n; run *= 2) {
      for (int gap = run / 2; gap >= BLOCK; gap /= 2) merge_step<<<p.n / 2 / BLOCK, BLOCK>>>(keys, run, gap);
      sort_block<<<p.n / BLOCK, BLOCK>>>(keys, run, run);
    }
  });
  bench::to_host(p.keys, keys);
  return bench::report("bitonic_sort", timing, p.check());
}
