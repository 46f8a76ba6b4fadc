#include "toolchain/devicelib/exponential.h"

#include "toolchain/devicelib/options.h"

using namespace lockstep::devicelib;

namespace {

/// base^x, given the logarithm of 2 to that base.
template <class T, int N>
T exponential(T x, Wide<T> log_of_2, const T (&slope)[N]) {
  const T limit = kExpLimit<T> * T(kLog2E) * log_of_2.high;
  x = clamp(x, -limit, limit);
  const Exponent<T> n(x, 1 / log_of_2.high);
  const T r = fma(n.value(), -log_of_2.low, fma(n.value(), -log_of_2.high, x));
  return flushed(n.scale(one_plus(r, slope)));
}

/// e^|x| / 2, which stays finite as long as cosh does.
template <class T>
T half_growth(T x) {
  return exp_times<T>({abs(x), 0}, 0.5);
}

template <class T>
T cosh(T x) {
  const T half = half_growth(x);
  return half + T(0.25) / half;
}

template <class T>
T sinh(T x) {
  const T half = half_growth(x);
  const T near_zero = odd_polynomial(x, by_type<T>(kSinhFloat, kSinhDouble));
  return select(abs(x) < 1, near_zero, copysign(half - T(0.25) / half, x));
}

}  // namespace

extern "C" {

float __nv_expf(float x) { return uses_fast_math() ? __nv_fast_expf(x) : exponential(x, kLn2<float>, kExpFloat); }
double __nv_exp(double x) { return exponential(x, kLn2<double>, kExpDouble); }
float __nv_exp10f(float x) { return uses_fast_math() ? __nv_fast_exp10f(x) : exponential(x, kLog10Of2, kExp10); }

float __nv_exp2f(float x) {
  x = clamp(x, -160, 160);
  const Exponent<float> n(x, 1);
  return flushed(n.scale(one_plus(x - n.value(), kExp2Float)));
}

float __nv_coshf(float x) { return cosh(x); }
double __nv_cosh(double x) { return cosh(x); }
float __nv_sinhf(float x) { return sinh(flushed(x)); }
double __nv_sinh(double x) { return sinh(x); }

float __nv_tanhf(float x) {
  const float a = at_most(abs(flushed(x)), 10);

  // 1 - 2 / (e^2a + 1). The error of a reduction in one step fades as the result nears 1.
  constexpr float kTwiceLog2E = 2 * kLog2E;
  const Exponent<float> n(a, kTwiceLog2E);
  const float growth = one_plus(fma(a, kTwiceLog2E, -n.value()), kExp2Float);
  const float near_one = 1 - 2 / fma(growth, n.power(), 1);
  return copysign(select(a < 0.625f, odd_polynomial(a, kTanh), near_one), x);
}
}
