// What the microbenchmarks in bench/hardware printed on an H100, by the names that they gave.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::gpu {

double measured(std::string_view name);

/// The measurements NAME.SIZE, joined by straight lines.
class Curve {
 public:
  /// The sizes are raised to that power, as a matrix's side is to 3 for its products.
  explicit Curve(std::string_view name, int power = 1);

  /// Below the first size it is level, and beyond the last it grows in proportion.
  double at(double size) const;

 private:
  std::vector<std::pair<double, double>> points_;
};

}  // namespace lockstep::gpu
