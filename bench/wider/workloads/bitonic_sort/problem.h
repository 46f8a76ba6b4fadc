// Sorts integers.
#pragma once
#include "bench.h"

struct Problem {
  int n = 1 << 19;
  bench::Array<unsigned> in = bench::generate<unsigned>(n, 1, [](bench::Random& r) { return r.next(); });
  bench::Array<unsigned> keys = bench::poisoned<unsigned>(n);

  bool check() const {
    auto sorted = in;
    std::sort(sorted.begin(), sorted.end());
    return sorted == keys;
  }
};
