// The error function, its complements and inverses, and the normal distribution.
#include "toolchain/devicelib/exponential.h"
#include "toolchain/devicelib/options.h"

using namespace lockstep::devicelib;

namespace {

constexpr double kRootOf2 = 0x1.6a09e667f3bcdp+0;
constexpr double kHalfRootOfPi = 0x1.c5bf891b4ef6bp-1;

/// Past this, e^(-x^2 / 2) is zero in either precision.
constexpr float kGaussianLimit = 40;

/// erfcx of a finite a >= 0. Mapped to a finite interval it is smooth enough for a single polynomial.
template <class T>
T positive_erfcx(T a) {
  const T w = a / (a + 3);
  const T excess = w * polynomial(fma(w, 2, -1), by_type<T>(kErfcxFloat, kErfcxDouble));
  // (1 + excess) / (1 + 2a), corrected for the rounding of both sums.
  const T reciprocal = T(0.5) / (a + T(0.5));
  const T quotient = fma(excess, reciprocal, reciprocal);
  return fma(fma(fma(quotient, -a, 0.5), 2, excess - quotient), reciprocal, quotient);
}

template <class T>
T erfcx(T x) {
  const T a = at_most(abs(x), kGaussianLimit);
  const T positive = replace_if(abs(x) == kInfinity, positive_erfcx(abs(x)), 0);
  return flushed(select(x < 0, exp_times<T>(exact_product(a, a), 2) - positive, positive));
}

template <class T>
T erfc(T x) {
  const T a = at_most(abs(x), kGaussianLimit);
  const T tail = exp_times(exact_product(-a, a), positive_erfcx(a));
  return flushed(select(x < 0, 2 - tail, tail));
}

template <class T>
T normcdf(T x) {
  // The exponential would magnify the rounding of x / sqrt(2), so only erfcx sees that.
  const T a = at_most(abs(x), kGaussianLimit);
  const T tail = exp_times(exact_product(-a / 2, a), positive_erfcx(a * T(kRootOf2 / 2)) / 2);
  return flushed(select(x > 0, 1 - tail, tail));
}

/// The inverse of erf at x, to about 28 bits. `complement` is 1 - |x|, and the more exact of the two when small.
double rough_erfinv(double x, double complement) {
  const double w = -__nv_log(complement * (2 - complement));
  if (w < 6) return x * polynomial(w - 3, kErfinvNear);
  const double root = __builtin_sqrt(w);
  return x * root * polynomial(__nv_rsqrt(root), kErfinvFar);
}

/// The same to full precision, after one step of Newton's method.
double erfinv(double x, double complement) {
  const double y = rough_erfinv(abs(x), complement);
  if (complement == 0) return copysign<double>(kInfinity, x);
  if (complement > 0.5) return copysign(fma(abs(x) - __nv_erf(y), kHalfRootOfPi * __nv_exp(y * y), y), x);
  // In the tail it is log erfc that is nearly straight, and cannot underflow.
  const double scaled = positive_erfcx(y);
  return copysign(fma(fma(-y, y, -__nv_log(complement)) + __nv_log(scaled), kHalfRootOfPi * scaled, y), x);
}

/// erfinv to the precision of T, before the last rounding.
template <class T>
double erfinv_for(double x, double complement) {
  if constexpr (sizeof(T) == sizeof(double)) return erfinv(x, complement);
  return replace_if(complement == 0, rough_erfinv(x, complement), x * kInfinity);
}

template <class T>
double erfcinv_for(double c) {
  return erfinv_for<T>(1 - c, select(c > 1, 2 - c, c));
}

}  // namespace

extern "C" {

float __nv_erff(float x) {
  const float a = at_most(abs(flushed(x)), 4);
  const float near_zero = fma(a, polynomial(a * a, kErfNear), a);
  const float log2_tail = polynomial(a - 1, kErfFar);
  const Exponent<float> n(log2_tail, 1);
  const float near_one = fma(-one_plus(log2_tail - n.value(), kExp2Float), n.power(), 1);
  return copysign(select(a < 1, near_zero, near_one), x);
}

float __nv_erfcf(float x) { return erfc(x); }
double __nv_erfc(double x) { return erfc(x); }
float __nv_erfcxf(float x) { return erfcx(x); }
double __nv_erfcx(double x) { return erfcx(x); }
float __nv_normcdff(float x) { return normcdf(x); }
double __nv_normcdf(double x) { return normcdf(x); }

float __nv_erfinvf(float x) { return static_cast<float>(erfinv_for<float>(x, 1.0 - abs(x))); }
double __nv_erfinv(double x) { return erfinv(x, 1 - abs(x)); }
float __nv_erfcinvf(float c) { return static_cast<float>(erfcinv_for<float>(c)); }
double __nv_erfcinv(double c) { return erfcinv_for<double>(c); }
// Subtracting from zero makes the median +0.
float __nv_normcdfinvf(float p) { return static_cast<float>(0 - kRootOf2 * erfcinv_for<float>(2.0 * p)); }
double __nv_normcdfinv(double p) { return 0 - kRootOf2 * __nv_erfcinv(2 * p); }
}
