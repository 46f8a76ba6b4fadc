// A random sparse matrix or graph, in compressed rows.
#pragma once

#include "bench.h"

namespace bench {

struct Sparse {
  Array<int> starts{0}, columns;

  // Each row has 1 to 2 * mean - 1 entries, within `reach` of the diagonal.
  Sparse(int n, int mean, int reach) {
    Random random{7};
    for (int row = 0; row < n; row++) {
      for (int left = 1 + random.below(2 * mean - 1); left > 0; left--)
        columns.push_back((row + n - reach + random.below(2 * reach)) % n);
      starts.push_back(columns.size());
    }
  }
};

}  // namespace bench
