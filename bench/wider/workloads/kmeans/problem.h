// Finds each point's nearest centre, and counts each centre's points. Coordinates are whole numbers.
#pragma once
#include "bench.h"

struct Problem {
  int n = 200003, centres = 16, dims = 12;
  static int draw(bench::Random& r) { return r.below(64); }
  bench::Array<float> points = bench::generate<float>(n * dims, 1, draw);
  bench::Array<float> means = bench::generate<float>(centres * dims, 2, draw);
  bench::Array<int> labels = bench::poisoned<int>(n), counts = bench::poisoned<int>(centres);

  bool check() const {
    bench::Array<int> want(centres);
    for (int i = 0; i < n; i++) {
      std::vector<double> distances(centres);
      for (int k = 0; k < centres * dims; k++) distances[k / dims] += std::pow(points[i * dims + k % dims] - means[k], 2);
      int nearest = std::min_element(distances.begin(), distances.end()) - distances.begin();
      if (!bench::same(i, labels[i], nearest)) return false;
      want[nearest]++;
    }
    return want == counts;
  }
};
