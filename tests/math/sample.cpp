#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "math/function.h"

namespace lockstep::math_test {
namespace {

template <class T>
std::vector<Real> special_values(int arity) {
  using Limits = std::numeric_limits<T>;
  std::vector<Real> magnitudes = {0, Limits::denorm_min(), 1, Limits::max(), INFINITY};
  if (arity <= 2) {
    magnitudes.insert(magnitudes.end(), {Limits::min() - Limits::denorm_min(), Limits::min(), 0.5, 1.5, 2, 3,
                                         1 / Limits::epsilon() + 1, 2 / Limits::epsilon()});
  }
  // The NaN that a GPU makes has every bit of its fraction set.
  magnitudes.push_back(std::nanl("0x3fffffffffffffff"));
  std::vector<Real> values = {NAN};
  for (const Real magnitude : magnitudes) values.insert(values.end(), {magnitude, -magnitude});
  return values;
}

template <class T>
class Sampler {
 public:
  explicit Sampler(const Function& function) : function_(function) {}

  Real next() {
    using Limits = std::numeric_limits<T>;
    switch (random_() % 8) {
      case 0: return between_powers(Limits::min_exponent - Limits::digits, Limits::max_exponent);
      case 1: return between_powers(-30, 60);
      case 2: return between_powers(-4, 10);
      case 3: return approach(std::trunc(between_powers(-1, 24)) * std::numbers::pi_v<Real> / 2);
      case 4: return approach(std::trunc(between_powers(0, 6)) / 2);
      case 5:
        if (!function_.landmarks.empty()) return approach(function_.landmarks[random_() % function_.landmarks.size()]);
        [[fallthrough]];
      default: return std::lerp(function_.dense.low, function_.dense.high, unit());
    }
  }

 private:
  Real unit() { return static_cast<Real>(random_()) * 0x1p-64L; }

  /// Either sign, and each binade from 2^low to 2^high equally often.
  Real between_powers(int low, int high) {
    const Real magnitude = std::ldexp(1 + unit(), low + static_cast<int>(random_() % (high - low)));
    return random_() % 2 == 0 ? magnitude : -magnitude;
  }

  Real approach(Real point) { return point * (1 + between_powers(-std::numeric_limits<T>::digits - 4, -3)); }

  const Function& function_;
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): every run tests the same inputs
};

template <class T>
std::vector<Arguments> sample_as(const Function& function, Precision precision, int count) {
  std::vector<Arguments> all = {{.precision = precision}};
  for (int i = 0; i < function.arity; ++i) {
    std::vector<Arguments> longer;
    for (const Real value : special_values<T>(function.arity)) {
      for (const Arguments& shorter : all) longer.emplace_back(shorter).*kArgumentMembers[i] = value;
    }
    all = std::move(longer);
  }

  Sampler<T> sampler(function);
  for (int n = 0; n < count; ++n) {
    // `adjust` may use the argument after the last as a source of chance.
    Arguments& arguments = all.emplace_back(Arguments{.precision = precision});
    for (int i = 0; i < function.arity + (function.adjust ? 1 : 0); ++i) {
      arguments.*kArgumentMembers[i] = rounded(sampler.next(), precision);
    }
  }
  if (function.adjust) {
    for (Arguments& arguments : all) {
      function.adjust(arguments);
      arguments.y = rounded(arguments.y, precision);
    }
  }
  return all;
}

}  // namespace

std::vector<Arguments> sample(const Function& function, Precision precision, int count) {
  return (precision == Precision::Float ? sample_as<float> : sample_as<double>)(function, precision, count);
}

}  // namespace lockstep::math_test
