// The gamma function, by its recurrence from a polynomial around 1. Factorials come out exact while they fit.
#include "toolchain/devicelib/coefficients.h"
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

namespace {

/// scale * first * (first + 1) * ..., with `count` factors.
double rising_product(double scale, double first, int count) {
  Wide<double> product = {scale, 0};
#pragma nounroll
  for (int i = 0; i < count; ++i) product = product * (first + i);
  return product.high + product.low;
}

}  // namespace

extern "C" {

double __nv_tgamma(double x) {
  constexpr double kVanishesBelow = -190;
  // Keeps the product of up to 191 factors finite.
  const double scale = select(abs(x) > 100, 0x1p-200, 1.0);
  const double whole = rint(x);
  const double t = x - whole;
  if (x == 0) return 1 / x;
  if (x > 172) return kInfinity;
  if (is_nan(t) || (x < 0 && t == 0)) return kNan;
  if (x < kVanishesBelow) return copysign(0.0, __nv_sinpi(x));

  const double inverse_near_one = fma(t, polynomial(t, kInverseGamma), 1);
  const int steps = static_cast<int>(whole);
  if (steps >= 1) return rising_product(scale, t + 1, steps - 1) / inverse_near_one / scale;
  return scale / (rising_product(scale, x, 1 - steps) * inverse_near_one);
}

float __nv_tgammaf(float x) { return static_cast<float>(__nv_tgamma(x)); }
}
