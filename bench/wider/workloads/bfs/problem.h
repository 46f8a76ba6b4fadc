// Each vertex's depth in a breadth-first search, counted from 1. Those not reached keep 0.
#pragma once
#include "sparse.h"

struct Problem {
  int n = 500009, levels = 24;
  bench::Sparse graph{n, 6, 50000};
  bench::Array<int> seed = [&] {
    bench::Array<int> depths(n);
    depths[0] = 1;
    return depths;
  }();
  bench::Array<int> depth = bench::poisoned<int>(n);

  bool check() const {
    auto want = seed;
    std::vector<int> queue{0};
    for (size_t next = 0; next < queue.size() && want[queue[next]] <= levels; next++) {
      int from = queue[next];
      for (int k = graph.starts[from]; k < graph.starts[from + 1]; k++) {
        int to = graph.columns[k];
        if (want[to]) continue;
        want[to] = want[from] + 1;
        queue.push_back(to);
      }
    }
    return want == depth;
  }
};
