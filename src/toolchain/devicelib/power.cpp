// x^y, as the exponential of a logarithm carried in more than the result's precision.
#include "toolchain/devicelib/exponential.h"
#include "toolchain/devicelib/logarithm.h"
#include "toolchain/devicelib/options.h"

using namespace lockstep::devicelib;

namespace {

/// The natural logarithm of a positive, finite x, to about 64 bits.
Wide<double> wide_log(double x) {
  constexpr Wide<double> kTwoThirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  // Few enough bits for its product with any exponent to be exact.
  constexpr Wide<double> kShortLn2 = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
  const auto [exponent, f] = decompose(x);

  // log(1 + f) = 2 atanh(s + s_low)
  const double reciprocal = 1 / (2 + f);
  const double s = f * reciprocal;
  const double s_low = fma(-s, f, fma(s, -2, f)) * reciprocal;
  const Wide<double> square = exact_product(s, s);
  const Wide<double> cube = square * s;
  const Wide<double> cubic = cube * kTwoThirds.high;
  const double rest = cube.high * fma(square.high, polynomial(square.high, kAtanhTail), kTwoThirds.low);
  const double slope = fma(square.high, fma(square.high, 2, 2), 2);

  const Wide<double> linear = exact_sum(exponent * kShortLn2.high, 2 * s);
  const Wide<double> sum = exact_sum(linear.high, cubic.high);
  const double low = fma(exponent, kShortLn2.low, fma(s_low, slope, linear.low + sum.low + cubic.low)) + rest;
  return exact_sum(sum.high, low);
}

double positive_power(double x, double y) {
  const Wide<double> logarithm = wide_log(x);
  const Wide<double> product = Wide<double>{with_log_limits(logarithm.high, x), logarithm.low} * y;
  return exp_times<double>({product.high, select(abs(product.high) < kExpLimit<double>, product.low, 0.0)}, 1);
}

float positive_power(float x, double y) {
  const auto [exponent, f] = decompose_normal<double>(x);
  const double logarithm = with_log_limits<double>(fma(f, polynomial(f, kLog2Wide), exponent), x);
  const double product = clamp(y * logarithm, -160, 160);
  const Exponent<double> n(product, 1);
  return static_cast<float>(one_plus(product - n.value(), kExp2Double) * n.power());
}

template <class T, class Y>
[[gnu::always_inline]] T power(T x, Y y) {
  const T magnitude = replace_if((y == 0) | (abs(x) == 1), positive_power(abs(x), y), 1);
  const bool whole = rint(y) == y;
  const bool odd = whole & (rint(y / 2) != y / 2);
  const bool negative_and_finite = to_bits(x) - to_bits<T>(-0.0) - 1 < kExponentMask<T> - 1;
  const T result = replace_if(negative_and_finite & !whole, select(odd, copysign(magnitude, x), magnitude), kNan);
  // Programs often square this way, and a constant 2 then leaves only the multiplication.
  return flushed(select(y == 2, x * x, result));
}

}  // namespace

extern "C" {

float __nv_powf(float x, float y) { return uses_fast_math() ? __nv_fast_powf(x, y) : power(x, y); }
double __nv_pow(double x, double y) { return power(x, y); }
float __nv_powif(float x, int n) { return power<float, double>(x, n); }
double __nv_powi(double x, int n) { return __nv_pow(x, n); }

float __nv_rcbrtf(float x) { return static_cast<float>(1 / __nv_cbrt(x)); }

double __nv_rcbrt(double x) {
  // One step of Newton's method removes the error of rounding twice.
  const double r = 1 / __nv_cbrt(x);
  const Wide<double> one = exact_product(x, r) * r * r;
  const double residual = (1 - one.high) - one.low;
  return select(is_nan(residual), r, fma(r * (1.0 / 3), residual, r));
}
}
