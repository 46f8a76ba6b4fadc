#include "bench_cuda.h"
#include "problem.h"

#define TILE 16

// The threads at a tile's edges also load its halo. n is a multiple of TILE.
__global__ void heat(const float* in, float* out, int n) {
  __shared__ float tile[TILE + 2][TILE + 2];
  int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  tile[ty][tx] = in[y * n + x];
  if (tx == 1) tile[ty][0] = in[y * n + max(x - 1, 0)];
  if (tx == TILE) tile[ty][TILE + 1] = in[y * n + min(x + 1, n - 1)];
  if (ty == 1) tile[0][tx] = in[max(y - 1, 0) * n + x];
  if (ty == TILE) tile[TILE + 1][tx] = in[min(y + 1, n - 1) * n + x];
  __syncthreads();
  out[y * n + x] = 0.2f * (tile[ty][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx]);
}

int main() {
  Problem p;
  auto* in = bench::to_device(p.in);
  auto* out = bench::to_device(p.out);
  auto timing = bench::measure_device([&] {
    heat<<<dim3(p.n / TILE, p.n / TILE), dim3(TILE, TILE)>>>(in, out, p.n);
  });
  bench::to_host(p.out, out);
  return bench::report("heat_2d", timing, p.check());
}
