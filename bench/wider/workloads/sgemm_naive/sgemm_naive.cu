#include "bench_cuda.h"
#include "problem.h"

#define TILE 16

__global__ void sgemm(const float* a, const float* b, float* c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

int main() {
  Problem p;
  auto* a = bench::to_device(p.a);
  auto* b = bench::to_device(p.b);
  auto* c = bench::to_device(p.c);
  auto timing = bench::measure_device([&] {
    int tiles = bench::ceil_div(p.n, TILE);
    sgemm<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(a, b, c, p.n);
  });
  bench::to_host(p.c, c);
  return bench::report("sgemm_naive", timing, p.check());
}
