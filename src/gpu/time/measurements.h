// What the microbenchmarks in bench/hardware printed on real GPUs, by the names that they gave.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/model.h"

namespace lockstep::gpu {

/// Measurements at several sizes, joined by straight lines.
struct Curve {
  /// Below the first size it is level, and beyond the last it grows in proportion.
  double at(double size) const;

  std::vector<std::pair<double, double>> points;
};

/// The H100 and the H200 are one chip with different memory. What was measured only on the H200 holds for both.
class Measurements {
 public:
  struct Entry {
    std::string_view name;
    double value;
  };

  /// A GPU that was not measured gets the H100's.
  explicit Measurements(const Model& model);

  std::optional<double> find(std::string_view name) const;
  double operator()(std::string_view name) const;
  /// Of NAME.SIZE. The sizes are raised to that power, as a matrix's side is to 3 for its products.
  Curve curve(std::string_view name, int power = 1) const;

  /// The one on which they were made.
  const Model& gpu;

 private:
  std::span<const Entry> own_;
};

}  // namespace lockstep::gpu
