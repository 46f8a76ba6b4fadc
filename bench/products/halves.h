// The problem of sgemm_tiled, for kernels that take halves.
#pragma once

#include <cuda_fp16.h>

#include "../workloads/sgemm_tiled/problem.h"
#include "bench_cuda.h"

// Rounds the reference's input too.
inline half* to_device_as_halves(bench::Array<float>& values) {
  const bench::Array<half> halves(values.begin(), values.end());
  values.assign(halves.begin(), halves.end());
  return bench::to_device(halves);
}

template <class Launch>
int measure_product(const char* name, Launch launch) {
  Problem p;
  half *a = to_device_as_halves(p.a), *b = to_device_as_halves(p.b);
  float* c = bench::to_device(p.c);
  auto timing = bench::measure_device([&] { launch(a, b, c, p.n); });
  bench::to_host(p.c, c);
  return bench::report(name, timing, p.check());
}
