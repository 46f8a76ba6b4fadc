// Measures each math function's worst error, prints the table of docs/math.md, and fails past CUDA's bound.
//
// Usage: math_accuracy PTX SAMPLES [FUNCTION...]
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "math/device.h"
#include "math/function.h"

namespace lockstep::math_test {
namespace {

constexpr int kFailuresShown = 3;

struct Measurement {
  /// From the correctly rounded result, as CUDA counts.
  double distance = 0;
  /// From the true value, in ulps.
  double error = 0;
  /// Where CUDA's bound is absolute.
  double absolute_error = 0;
  int failures = 0;
  bool counted_ulps = false;
};

/// Numbers the values of T in order, with both zeros as 0 and infinity next to the largest.
template <class T>
Real rank(T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  return std::copysign(static_cast<Real>(std::bit_cast<Bits>(std::abs(value))), value);
}

template <class T>
Real ulp(Real value) {
  using Limits = std::numeric_limits<T>;
  return std::ldexp(Real{Limits::epsilon()}, std::max(std::ilogb(value), Limits::min_exponent - 1));
}

bool is_special(Real value) { return value == 0 || !std::isfinite(value); }

/// Whether this is a special case of C or of the CUDA Math API, such as log(1) or exp(0), with only one right answer.
bool must_be_exact(const Function& function, const Arguments& a, Real truth) {
  const bool special_argument = is_special(a.x) || (function.arity == 2 && is_special(a.y));
  return is_special(truth) || (special_argument && rounded(truth, a.precision) == truth);
}

/// Records one result and says whether it is acceptable.
template <class T>
bool record(Measurement& worst, const Function& function, const Arguments& arguments, Real truth, T result) {
  const auto correct = static_cast<T>(truth);
  if (std::isnan(truth) || std::isnan(result)) return std::isnan(truth) && std::isnan(result);
  const bool same_sign = std::signbit(result) == std::signbit(correct);
  if (must_be_exact(function, arguments, truth) || std::isinf(static_cast<T>(truth / 2))) {
    return result == correct && same_sign;
  }
  const Real allowed = function.absolute_bound ? function.absolute_bound(arguments) : 0;
  if (allowed > 0) {
    if (std::isinf(correct)) return result == correct;
    if (std::abs(truth) < 1) worst.absolute_error = std::max<double>(worst.absolute_error, std::abs(result - truth));
    return std::abs(result - truth) <= allowed;
  }
  const Real distance = std::abs(rank(result) - rank(correct));
  worst.counted_ulps = true;
  worst.distance = std::max<double>(worst.distance, distance);
  if (std::isfinite(result)) worst.error = std::max<double>(worst.error, std::abs(result - truth) / ulp<T>(truth));
  return same_sign && distance <= (sizeof(T) == 4 ? function.bound.for_float : function.bound.for_double);
}

template <class T>
Measurement measure(const Function& function, int samples) {
  const Precision precision = sizeof(T) == 4 ? Precision::Float : Precision::Double;
  const std::string kernel = function.name + (sizeof(T) == 4 ? "_float" : "_double");
  const std::vector<Arguments> inputs = sample(function, precision, samples / function.thinning);
  std::vector<T> columns;
  for (const auto member : kArgumentMembers) {
    for (const Arguments& input : inputs) columns.push_back(static_cast<T>(input.*member));
  }
  const std::vector<T> results = run_kernel(kernel, columns);

  Measurement worst;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Real truth = function.reference(inputs[i]);
    if (record(worst, function, inputs[i], truth, results[i]) || ++worst.failures > kFailuresShown) continue;
    fmt::print(stderr, "FAILED {}(", kernel);
    for (int k = 0; k < function.arity; ++k)
      fmt::print(stderr, "{}{:a}", k > 0 ? ", " : "", columns[k * inputs.size() + i]);
    fmt::print(stderr, ") is {:a}, not {:a}\n", results[i], static_cast<T>(truth));
  }
  return worst;
}

std::string cells(const Measurement& worst, int bound) {
  std::string text =
      worst.counted_ulps ? fmt::format("{} | {:.0f} ({:.2f})", bound, worst.distance, worst.error) : "- |";
  if (worst.absolute_error > 0) text += fmt::format(" absolute {:.1e}", worst.absolute_error);
  if (worst.failures > 0) text += fmt::format(", {} FAILED", worst.failures);
  return text;
}

bool report(int samples, const std::vector<std::string>& chosen) {
  fmt::print("| Function | float: CUDA's bound | measured | double: CUDA's bound | measured |\n");
  fmt::print("| --- | --- | --- | --- | --- |\n");
  int measured = 0;
  int failures = 0;
  for (const Function& function : all_functions()) {
    if (!chosen.empty() && std::ranges::find(chosen, function.name) == chosen.end()) continue;
    const Measurement in_float = measure<float>(function, samples);
    const Measurement in_double = measure<double>(function, samples);
    fmt::print("| {} | {} | {} |\n", function.name, cells(in_float, function.bound.for_float),
               cells(in_double, function.bound.for_double));
    ++measured;
    failures += in_float.failures + in_double.failures;
  }
  return measured > 0 && failures == 0;
}

}  // namespace
}  // namespace lockstep::math_test

int main(int argc, char** argv) try {
  if (argc < 3) {
    std::fputs("usage: math_accuracy PTX SAMPLES [FUNCTION...]\n", stderr);
    return 2;
  }
  lockstep::math_test::load_kernels(argv[1]);
  return lockstep::math_test::report(std::stoi(argv[2]), {argv + 3, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "math_accuracy: %s\n", error.what());
  return 1;
}
