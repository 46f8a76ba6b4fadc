// The reduction that logarithms and powers share.
#pragma once

#include "toolchain/devicelib/real.h"

namespace lockstep::devicelib {

/// 2^exponent * (1 + fraction), with 1 + fraction between sqrt(1/2) and sqrt(2).
template <class T>
struct Decomposed {
  T exponent;
  T fraction;
};

/// Decomposes x / 2^shift, for a positive normal x.
template <class T>
Decomposed<T> decompose_normal(T x, T shift = 0) {
  constexpr Bits<T> kRootOfHalf = to_bits<T>(0x1.6a09e667f3bcdp-1);
  const Bits<T> moved = to_bits(x) + (to_bits<T>(1) - kRootOfHalf);
  const T exponent = from_bits<T>(moved >> Format<T>::kFractionBits | to_bits(kIntegersFrom<T>));
  return {exponent - (kIntegersFrom<T> + Format<T>::kBias + shift),
          from_bits<T>((moved & kFractionMask<T>)+kRootOfHalf) - 1};
}

template <class T>
Decomposed<T> decompose(T x) {
  const bool subnormal = x < Format<T>::kSmallestNormal;
  return decompose_normal(x * select<T>(subnormal, kIntegersFrom<T>, 1),
                          select<T>(subnormal, Format<T>::kFractionBits, 0));
}

/// Mends `logarithm` where its argument is zero, positive infinity or NaN.
template <class T>
T with_log_limits(T logarithm, T x) {
  return replace_if(x == 0, select(x < kInfinity, logarithm, x), -kInfinity);
}

}  // namespace lockstep::devicelib
