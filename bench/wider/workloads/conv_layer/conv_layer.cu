#include "bench_cuda.h"
#include "problem.h"

#define BLOCK 256

// One thread per output, which takes its flat index apart.
__global__ void convolve(const float* in, const float* weights, float* out, int channels, int side) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= channels * side * side) return;
  int x = i % side, y = i / side % side, map = i / (side * side);
  float sum = 0.0f;
  for (int c = 0; c < channels; c++)
    for (int dy = 0; dy < 3; dy++)
      for (int dx = 0; dx < 3; dx++) {
        int from_y = y + dy - 1, from_x = x + dx - 1;
        if (from_y >= 0 && from_y < side && from_x >= 0 && from_x < side)
          sum += in[(c * side + from_y) * side + from_x] * weights[((map * channels + c) * 3 + dy) * 3 + dx];
      }
  out[i] = fmaxf(sum, 0.0f);
}

int main() {
  Problem p;
  auto* in = bench::to_device(p.in);
  auto* weights = bench::to_device(p.weights);
  auto* out = bench::to_device(p.out);
  auto timing = bench::measure_device([&] {
    convolve<<<bench::ceil_div(p.n, BLOCK), BLOCK>>>(in, weights, out, p.channels, p.side);
  });
  bench::to_host(p.out, out);
  return bench::report("conv_layer", timing, p.check());
}
