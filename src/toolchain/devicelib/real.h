// Floating-point building blocks, for float and double alike.
#pragma once

#include <stdint.h>

// Declares every function that this library defines, so a wrong signature does not compile.
#define __DEVICE__
#include <__clang_cuda_libdevice_declares.h>

namespace lockstep::devicelib {

template <class T>
struct Format;

template <>
struct Format<float> {
  using Bits = uint32_t;
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;
  static constexpr float kSmallestNormal = 0x1p-126f;
};

template <>
struct Format<double> {
  using Bits = uint64_t;
  static constexpr int kFractionBits = 52;
  static constexpr int kBias = 1023;
  static constexpr double kSmallestNormal = 0x1p-1022;
};

template <class T>
using Bits = Format<T>::Bits;

template <class T>
constexpr Bits<T> to_bits(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}

template <class T>
constexpr T from_bits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}

constexpr float kInfinity = __builtin_inff();
constexpr float kNan = __builtin_nanf("");

template <class T>
constexpr Bits<T> kExponentMask = to_bits<T>(kInfinity);
template <class T>
constexpr Bits<T> kFractionMask = (Bits<T>{1} << Format<T>::kFractionBits) - 1;

/// From here up, every T is an integer.
template <class T>
constexpr T kIntegersFrom = kFractionMask<T> + 1;

/// Adding this rounds a small number to an integer, which then stands in the low bits of the sum.
template <class T>
constexpr T kRounder = kIntegersFrom<T> * T(1.5);

template <class T>
T fma(T a, __typeof__(a) b, __typeof__(a) c) {
  return __builtin_elementwise_fma(a, b, c);
}

template <class T>
T abs(T x) {
  return __builtin_elementwise_abs(x);
}

template <class T>
T rint(T x) {
  return __builtin_elementwise_rint(x);
}

template <class T>
T copysign(T magnitude, __typeof__(magnitude) sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}

template <class T>
bool is_nan(T x) {
  return __builtin_isnan(x);
}

/// `?:` with both sides evaluated, so that no branch is made.
template <class T>
T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// `value`, unless `condition` asks for the replacement.
template <class T>
T replace_if(bool condition, T value, __typeof__(value) replacement) {
  return select(condition, replacement, value);
}

// Unlike fmin and fmax, these three keep a NaN.
template <class T>
T at_most(T x, __typeof__(x) limit) {
  return select(x > limit, limit, x);
}

template <class T>
T at_least(T x, __typeof__(x) limit) {
  return select(x < limit, limit, x);
}

template <class T>
T clamp(T x, __typeof__(x) low, __typeof__(x) high) {
  return at_most(at_least(x, low), high);
}

template <class T, int N>
T polynomial(T x, const T (&coefficients)[N]) {
  T sum = coefficients[N - 1];
#pragma unroll
  for (int i = N - 2; i >= 0; --i) sum = fma(sum, x, coefficients[i]);
  return sum;
}

/// x + x^3 P(x^2)
template <class T, int N>
T odd_polynomial(T x, const T (&coefficients)[N]) {
  const T square = x * x;
  return fma(x * square, polynomial(square, coefficients), x);
}

/// Picks a constant, or a list of them, by precision.
template <class T, class ForFloat, class ForDouble>
constexpr const auto& by_type(const ForFloat& for_float, const ForDouble& for_double) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return for_float;
  } else {
    return for_double;
  }
}

/// A number of twice the precision, as a sum in which `low` is much the smaller.
template <class T>
struct Wide {
  T high;
  T low;
};

template <class T>
Wide<T> exact_product(T a, T b) {
  const T high = a * b;
  return {high, fma(a, b, -high)};
}

/// Needs |large| >= |small|, or large == 0.
template <class T>
Wide<T> exact_sum(T large, T small) {
  const T high = large + small;
  return {high, (large - high) + small};
}

template <class T>
Wide<T> operator*(Wide<T> a, T b) {
  const Wide<T> product = exact_product(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

}  // namespace lockstep::devicelib
