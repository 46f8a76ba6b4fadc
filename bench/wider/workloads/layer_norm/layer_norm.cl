#define BLOCK 256

#ifdef __OPENCL_VERSION__

// One block per row, with a tree in shared memory.
KERNEL(BLOCK, 1) void layer_norm(global const float* in, global const float* gain, global float* out, int cols) {
  local float sums[BLOCK], squares[BLOCK];
  int t = get_local_id(0), first = get_group_id(0) * cols;
  float sum = 0.0f, square = 0.0f;
  for (int c = t; c < cols; c += get_local_size(0)) {
    sum += in[first + c];
    square += in[first + c] * in[first + c];
  }
  sums[t] = sum;
  squares[t] = square;
  sync_group();
  for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
    if (t < width) {
      sums[t] += sums[t + width];
      squares[t] += squares[t + width];
    }
    sync_group();
  }
  float mean = sums[0] / cols, scale = rsqrt(squares[0] / cols - mean * mean + 1e-5f);
  for (int c = t; c < cols; c += get_local_size(0)) out[first + c] = (in[first + c] - mean) * scale * gain[c];
}

#else
#include "problem.h"

int run() {
  Problem p;
  cl_mem in = bench::to_device(p.in);
  cl_mem gain = bench::to_device(p.gain);
  cl_mem out = bench::to_device(p.out);
  bench::Kernel layer_norm("layer_norm");
  auto timing = bench::measure_device([&] {
    layer_norm(p.rows, BLOCK, in, gain, out, p.cols);
  });
  bench::to_host(p.out, out);
  return bench::report("layer_norm", timing, p.check());
}
#endif
