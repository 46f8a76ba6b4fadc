// A sparse matrix, with about 60 entries a row, times a vector.
#pragma once
#include "sparse.h"

struct Problem {
  int n = 80000;
  bench::Sparse matrix{n, 60, 5000};
  bench::Array<float> values = bench::uniform(matrix.columns.size(), -1, 1, 1), x = bench::uniform(n, -1, 1, 2);
  bench::Array<float> y = bench::poisoned<float>(n);

  bool check() const {
    for (int row = 0; row < n; row++) {
      double sum = 0;
      for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; k++) sum += values[k] * x[matrix.columns[k]];
      if (!bench::near(row, y[row], sum, 1e-4)) return false;
    }
    return true;
  }
};
