// Poisson's distribution, by inverting a table of its sums.
#pragma once

#include <vector>

namespace lockstep::libs::random_numbers {

class PoissonTable {
 public:
  /// Refuses a mean that cuRAND would.
  explicit PoissonTable(double mean);

  /// The least count that is not exceeded with that probability.
  unsigned quantile(double share) const;

 private:
  unsigned least_;
  std::vector<double> sums_;
};

}  // namespace lockstep::libs::random_numbers
