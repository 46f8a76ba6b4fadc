// Gives each row a mean of 0 and a variance of 1, then scales its columns.
#pragma once
#include "bench.h"

struct Problem {
  int rows = 4096, cols = 768;
  bench::Array<float> in = bench::uniform(rows * cols, -1, 1, 1), gain = bench::uniform(cols, 0, 2, 2);
  bench::Array<float> out = bench::poisoned<float>(rows * cols);

  bool check() const {
    for (int first = 0; first < rows * cols; first += cols) {
      double mean = 0, squares = 0;
      for (int c = 0; c < cols; c++) mean += in[first + c] / cols, squares += in[first + c] * in[first + c] / cols;
      double scale = 1 / std::sqrt(squares - mean * mean + 1e-5);
      for (int c = 0; c < cols; c++)
        if (!bench::near(first + c, out[first + c], (in[first + c] - mean) * scale * gain[c], 1e-4)) return false;
    }
    return true;
  }
};
