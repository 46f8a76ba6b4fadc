// Float functions that libclc gets wrong, mostly for subnormals. In double no float is subnormal.
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

extern "C" {

float __nv_lgammaf(float x) { return static_cast<float>(__nv_lgamma(x)); }
float __nv_remainderf(float x, float y) { return static_cast<float>(__nv_remainder(x, y)); }
float __nv_remquof(float x, float y, int* quotient) { return static_cast<float>(__nv_remquo(x, y, quotient)); }

float __nv_ldexpf(float x, int n) {
  const uint64_t exponent = clamp(n, -300, 300) + Format<double>::kBias;
  return static_cast<float>(x * from_bits<double>(exponent << Format<double>::kFractionBits));
}

float __nv_scalbnf(float x, int n) { return __nv_ldexpf(x, n); }

float __nv_fmodf(float x, float y) {
  const double divisor = abs(y);
  double rest = replace_if<double>(!(abs(x) < kInfinity) | !(divisor > 0), abs(x), kNan);
  // Each round takes off up to 50 bits of the quotient, exactly.
  while (rest >= divisor) {
    const uint64_t lowered =
        (to_bits(rest * 0x1p-50) & kExponentMask<double>) | (to_bits(divisor) & kFractionMask<double>);
    const double step = at_least(from_bits<double>(lowered), divisor);
    rest = fma(-__builtin_trunc(rest / step), step, rest);
    rest = select(rest < 0, rest + step, rest);
  }
  return copysign(static_cast<float>(rest), x);
}
}
