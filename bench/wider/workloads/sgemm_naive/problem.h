// The product of two square matrices.
#pragma once
#include "bench.h"

struct Problem {
  int n = 500;
  bench::Array<float> a = bench::uniform(n * n, -1, 1, 1), b = bench::uniform(n * n, -1, 1, 2);
  bench::Array<float> c = bench::poisoned<float>(n * n);

  bool check() const {
    for (int i = 0; i < n * n; i++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i / n * n + k] * b[k * n + i % n];
      if (!bench::near(i, c[i], sum, 1e-3)) return false;
    }
    return true;
  }
};
