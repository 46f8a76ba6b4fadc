// Lengths of vectors and their reciprocals, without overflow or underflow on the way.
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

namespace {

enum class Want { Length, Reciprocal };

/// An infinite coordinate decides the result even if another is NaN.
template <Want What, class T>
T unless_infinite(T result, T largest) {
  return replace_if(largest == kInfinity, result, What == Want::Length ? kInfinity : 0);
}

template <class T>
T largest_magnitude(int count, const T* coordinates) {
  T largest = 0;
  for (int i = 0; i < count; ++i) largest = at_least(largest, abs(coordinates[i]));
  return largest;
}

template <Want What>
[[gnu::always_inline]] float norm(int count, const float* coordinates) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum = fma<double>(coordinates[i], coordinates[i], sum);
  const double length = __builtin_sqrt(sum);
  const auto result = static_cast<float>(What == Want::Length ? length : 1 / length);
  return unless_infinite<What>(result, largest_magnitude(count, coordinates));
}

/// One step of Newton's method from `r` towards 1 / sqrt(sum).
double refined(double r, Wide<double> sum) {
  const Wide<double> one = sum * r * r;
  return select(r < kInfinity, fma(r / 2, (1 - one.high) - one.low, r), r);
}

template <Want What>
[[gnu::always_inline]] double norm(int count, const double* coordinates) {
  const double largest = largest_magnitude(count, coordinates);
  const double scale = select(largest > 0x1p300, 0x1p-600, select(largest < 0x1p-300, 0x1p700, 1.0));
  const double inverse_scale = from_bits<double>(2 * to_bits(1.0) - to_bits(scale));
  Wide<double> sum = {0, 0};
  for (int i = 0; i < count; ++i) {
    const Wide<double> square = exact_product(coordinates[i] * scale, coordinates[i] * scale);
    const bool larger = square.high > sum.high;
    const Wide<double> next = exact_sum(select(larger, square.high, sum.high), select(larger, sum.high, square.high));
    sum = {next.high, sum.low + next.low + square.low};
  }
  const double length = __builtin_sqrt(sum.high + sum.low);
  return unless_infinite<What>(What == Want::Length ? length * inverse_scale : refined(1 / length, sum) * scale,
                               largest);
}

template <Want What, class T, class... Rest>
[[gnu::always_inline]] T norm_of(T first, Rest... rest) {
  const T coordinates[] = {first, rest...};
  return norm<What>(1 + sizeof...(rest), coordinates);
}

}  // namespace

#define NORMS(T, prefix, suffix, what)                                                      \
  T __nv_##prefix##hypot##suffix(T x, T y) { return norm_of<what>(x, y); }                  \
  T __nv_##prefix##norm3d##suffix(T x, T y, T z) { return norm_of<what>(x, y, z); }         \
  T __nv_##prefix##norm4d##suffix(T x, T y, T z, T w) { return norm_of<what>(x, y, z, w); } \
  T __nv_##prefix##norm##suffix(int count, const T* coordinates) { return norm<what>(count, coordinates); }

extern "C" {
NORMS(float, , f, Want::Length)
NORMS(float, r, f, Want::Reciprocal)
NORMS(double, , , Want::Length)
NORMS(double, r, , Want::Reciprocal)
}
