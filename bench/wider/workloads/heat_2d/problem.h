// One step of heat flow on a square with insulated edges.
#pragma once
#include "bench.h"

struct Problem {
  int n = 2000;
  bench::Array<float> in = bench::uniform(n * n, 0, 1, 1), out = bench::poisoned<float>(n * n);

  bool check() const {
    auto at = [&](int y, int x) { return in[std::clamp(y, 0, n - 1) * n + std::clamp(x, 0, n - 1)]; };
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        double want = 0.2 * (at(y, x) + at(y, x - 1) + at(y, x + 1) + at(y - 1, x) + at(y + 1, x));
        if (!bench::near(y * n + x, out[y * n + x], want, 1e-5)) return false;
      }
    return true;
  }
};
