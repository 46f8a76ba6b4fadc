#include "toolchain/devicelib/logarithm.h"

#include "toolchain/devicelib/exponential.h"
#include "toolchain/devicelib/options.h"

using namespace lockstep::devicelib;

namespace {

template <class T>
T with_log_domain(T logarithm, T x) {
  return replace_if(x < 0, with_log_limits(logarithm, x), kNan);
}

}  // namespace

extern "C" {

float __nv_logf(float x) {
  if (uses_fast_math()) return __nv_fast_logf(x);
  const auto [exponent, f] = decompose(x);
  return with_log_domain(fma(exponent, kLn2<float>.high, fma(f * polynomial(f, kLog), f, f)), x);
}

float __nv_log2f(float x) {
  if (uses_fast_math()) return __nv_fast_log2f(x);
  constexpr Wide<float> kSlope = {0x1.715476p+0f, 0x1.4ae0cp-26f};
  const auto [exponent, f] = decompose(x);
  return with_log_domain(exponent + fma(f, kSlope.high, f * fma(f, polynomial(f, kLog2), kSlope.low)), x);
}

float __nv_log10f(float x) {
  if (uses_fast_math()) return __nv_fast_log10f(x);
  constexpr Wide<float> kSlope = {0x1.bcb7b2p-2f, -0x1.5b235ep-27f};
  const auto [exponent, f] = decompose(x);
  const float tail = fma(f, fma(f, polynomial(f, kLog10), kSlope.low), exponent * kLog10Of2.low);
  return with_log_domain(fma(exponent, kLog10Of2.high, fma(f, kSlope.high, tail)), x);
}

double __nv_log(double x) {
  // log(1 + f) = 2 atanh s, rearranged so that the rounding of s touches only a small term.
  const auto [exponent, f] = decompose(x);
  const double s = f / (2 + f);
  const double square = s * s;
  const double half_f = 0.5 * f;
  const double cubic = fma(s, fma(square, polynomial(square, kAtanh), half_f * f), exponent * kLn2<double>.low);
  return with_log_domain(fma(exponent, kLn2<double>.high, f + fma(-half_f, f, cubic)), x);
}
}
