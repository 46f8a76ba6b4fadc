// The product of sgemm_tiled, by cuBLAS.
#include <cublas_v2.h>

#include "../workloads/sgemm_tiled/problem.h"
#include "bench_cuda.h"

int main() {
  Problem p;
  float *a = bench::to_device(p.a), *b = bench::to_device(p.b), *c = bench::to_device(p.c);
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float one = 1, zero = 0;
  auto timing = bench::measure_device(
      [&] { cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, p.n, p.n, p.n, &one, b, p.n, a, p.n, &zero, c, p.n); });
  bench::to_host(p.c, c);
  return bench::report("cublas", timing, p.check());
}
