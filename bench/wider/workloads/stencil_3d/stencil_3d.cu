#include "bench_cuda.h"
#include "problem.h"

#define BLOCK_X 32
#define BLOCK_Y 8

// Each thread walks along z.
__global__ void stencil(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  for (int z = 0; z < n; z++) {
    int i = (z * n + y) * n + x;
    if (x == 0 || x == n - 1 || y == 0 || y == n - 1 || z == 0 || z == n - 1)
      out[i] = in[i];
    else
      out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}

int main() {
  Problem p;
  auto* in = bench::to_device(p.in);
  auto* out = bench::to_device(p.out);
  auto timing = bench::measure_device([&] {
    dim3 grid(bench::ceil_div(p.n, BLOCK_X), bench::ceil_div(p.n, BLOCK_Y)), block(BLOCK_X, BLOCK_Y);
    stencil<<<grid, block>>>(in, out, p.n);
  });
  bench::to_host(p.out, out);
  return bench::report("stencil_3d", timing, p.check());
}
