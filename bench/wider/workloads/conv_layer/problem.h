// A padded 3x3 convolution between square feature maps, then a ReLU.
#pragma once
#include "bench.h"

struct Problem {
  int channels = 32, side = 56, n = channels * side * side;
  bench::Array<float> in = bench::uniform(n, -1, 1, 1), weights = bench::uniform(channels * channels * 9, -1, 1, 2);
  bench::Array<float> out = bench::poisoned<float>(n);

  bool check() const {
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int tap = 0; tap < channels * 9; tap++) {
        int x = i % side + tap % 3 - 1, y = i / side % side + tap / 3 % 3 - 1;
        if (x < 0 || x >= side || y < 0 || y >= side) continue;
        sum += in[(tap / 9 * side + y) * side + x] * weights[i / side / side * channels * 9 + tap];
      }
      if (!bench::near(i, out[i], std::max(sum, 0.0), 1e-3)) return false;
    }
    return true;
  }
};
