// Exponentials, computed as 2^n times a polynomial of the remainder.
#pragma once

#include "toolchain/devicelib/coefficients.h"
#include "toolchain/devicelib/real.h"

namespace lockstep::devicelib {

constexpr double kLog2E = 0x1.71547652b82fep+0;

/// An integer n of up to twice the range of T's exponents, held so that 2^n needs no conversion.
template <class T>
class Exponent {
 public:
  /// The integer nearest to x * factor.
  Exponent(T x, T factor) : sum_(fma(x, factor, kOffset)) {}

  [[nodiscard]] T value() const { return sum_ - kOffset; }

  /// x * 2^n. Two half steps make overflow and subnormal results come out right without a test.
  [[nodiscard]] T scale(T x) const {
    const Bits<T> half = (to_bits(sum_) << (Format<T>::kFractionBits - 1)) & kExponentMask<T>;
    return x * from_bits<T>(half) * from_bits<T>((to_bits(sum_) << Format<T>::kFractionBits) - half);
  }

  /// 2^n, which must be a normal number.
  [[nodiscard]] T power() const { return from_bits<T>((to_bits(sum_) << Format<T>::kFractionBits) - to_bits<T>(1)); }

 private:
  static constexpr T kOffset = kRounder<T> + 2 * Format<T>::kBias;
  T sum_;
};

template <class T, int N>
T one_plus(T r, const T (&slope)[N]) {
  return fma(r, polynomial(r, slope), 1);
}

/// Past this, e^x has overflowed or vanished by a wide margin.
template <class T>
constexpr T kExpLimit = by_type<T>(120, 800);

template <class T>
constexpr Wide<T> kLn2 =
    by_type<T>(Wide<float>{0x1.62e43p-1f, -0x1.05c61p-29f}, Wide<double>{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56});

constexpr Wide<float> kLog10Of2 = {0x1.344136p-2f, -0x1.ec10cp-27f};

/// factor * e^x, which overflows or underflows only if the product does. `x.low` must be finite and small.
template <class T>
T exp_times(Wide<T> x, T factor) {
  const T high = clamp(x.high, -kExpLimit<T>, kExpLimit<T>);
  const Exponent<T> n(high, kLog2E);
  const T r = fma(n.value(), -kLn2<T>.high, high) + fma(n.value(), -kLn2<T>.low, x.low);
  return n.scale(factor * one_plus(r, by_type<T>(kExpFloat, kExpDouble)));
}

}  // namespace lockstep::devicelib
