// A seven-point stencil on a cube, whose faces are copied.
#pragma once
#include "bench.h"

struct Problem {
  int n = 200;
  bench::Array<float> in = bench::uniform(n * n * n, 0, 1, 1), out = bench::poisoned<float>(n * n * n);

  bool check() const {
    for (int i = 0; i < n * n * n; i++) {
      double want = in[i];
      if (i % n % (n - 1) && i / n % n % (n - 1) && i / n / n % (n - 1))
        want = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
      if (!bench::near(i, out[i], want, 1e-5)) return false;
    }
    return true;
  }
};
