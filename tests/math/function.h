// What is known about each function of CUDA's math API: its true value, its bound, and where it is hard.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lockstep::math_test {

/// At least 11 bits more precise than double.
using Real = long double;

enum class Precision { Float, Double };

struct Arguments {
  Real x = 0;
  Real y = 0;
  Real z = 0;
  Real w = 0;
  Precision precision = Precision::Double;
};

constexpr Real Arguments::* kArgumentMembers[] = {&Arguments::x, &Arguments::y, &Arguments::z, &Arguments::w};

struct Range {
  Real low;
  Real high;
};

/// The CUDA C++ Programming Guide's measure: the distance in ulps from the correctly rounded result.
struct UlpBound {
  int for_float;
  int for_double;
};

struct Function {
  /// Its kernels in kernels.cu have this name.
  std::string name;
  UlpBound bound;
  std::function<Real(const Arguments&)> reference;
  int arity = 1;
  /// Sampled evenly, on top of the whole range.
  Range dense = {-10, 10};
  /// Approached ever more closely, on top of integers, halves and multiples of pi/2.
  std::vector<Real> landmarks = {};
  /// Turns random arguments into ones of interest.
  std::function<void(Arguments&)> adjust = nullptr;
  /// Where positive, the absolute error that CUDA allows in place of `bound`.
  std::function<Real(const Arguments&)> absolute_bound = nullptr;
  /// A slow reference gets only one in this many samples.
  int thinning = 1;
};

std::vector<Function> all_functions();

/// Every combination of special values, then `count` seeded random arguments, all exact in `precision`.
std::vector<Arguments> sample(const Function& function, Precision precision, int count);

inline Real rounded(Real value, Precision precision) {
  return precision == Precision::Float ? Real{static_cast<float>(value)} : Real{static_cast<double>(value)};
}

}  // namespace lockstep::math_test
