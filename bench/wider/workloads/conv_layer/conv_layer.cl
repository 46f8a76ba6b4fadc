#define BLOCK 256

#ifdef __OPENCL_VERSION__

// One thread per output, which takes its flat index apart.
KERNEL(BLOCK, 1) void convolve(global const float* in, global const float* weights, global float* out,
                               int channels, int side) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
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
  out[i] = fmax(sum, 0.0f);
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem in = bench::to_device(p.in);
  cl_mem weights = bench::to_device(p.weights);
  cl_mem out = bench::to_device(p.out);
  bench::Kernel convolve("convolve");
  auto timing = bench::measure_device([&] {
    convolve(bench::ceil_div(p.n, BLOCK), BLOCK, in, weights, out, p.channels, p.side);
  });
  bench::to_host(p.out, out);
  return bench::report("conv_layer", timing, p.check());
}
#endif
