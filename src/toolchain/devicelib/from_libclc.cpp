// The functions that libclc computes within CUDA's bounds, some after a special case is mended.
#include "toolchain/devicelib/options.h"
#include "toolchain/devicelib/real.h"

using namespace lockstep::devicelib;

// OpenCL overloads its functions, so the declarations below have the same mangled names as libclc's definitions.
// `flatten` pulls each into its caller, which, unlike libclc, takes on the subnormal mode of the user's program.
#define EXPORT extern "C" [[gnu::flatten]]

#define UNARY(T, name, suffix) \
  T name(T);                   \
  EXPORT T __nv_##name##suffix(T x) { return flushed(name(flushed(x))); }

#define BINARY(T, name, suffix) \
  T name(T, T);                 \
  EXPORT T __nv_##name##suffix(T x, T y) { return flushed(name(flushed(x), flushed(y))); }

#define WITH_OUTPUT(T, name, suffix, Pointer) \
  T name(T, Pointer);                         \
  EXPORT T __nv_##name##suffix(T x, Pointer output) { return name(flushed(x), output); }

/// For the functions that libclc lets turn -0 into +0.
#define KEEPING_ZERO(name) \
  double name(double);     \
  EXPORT double __nv_##name(double x) { return select(x == 0, x, name(x)); }

#define BOTH(define, name) define(float, name, f) define(double, name, )

BOTH(UNARY, acos)
BOTH(UNARY, acosh)
BOTH(UNARY, asinh)
BOTH(UNARY, atanh)
BOTH(UNARY, cbrt)
BOTH(UNARY, log1p)
BOTH(UNARY, logb)
BOTH(BINARY, fdim)

UNARY(float, asin, f)
UNARY(float, expm1, f)
WITH_OUTPUT(float, frexp, f, int*)
WITH_OUTPUT(float, modf, f, float*)

UNARY(double, exp10, )
UNARY(double, exp2, )
UNARY(double, log10, )
UNARY(double, log2, )
UNARY(double, tanh, )
BINARY(double, atan2, )
BINARY(double, fmod, )
BINARY(double, nextafter, )
BINARY(double, remainder, )
WITH_OUTPUT(double, frexp, , int*)
WITH_OUTPUT(double, modf, , double*)
KEEPING_ZERO(asin)
KEEPING_ZERO(atan)
KEEPING_ZERO(erf)
KEEPING_ZERO(expm1)
KEEPING_ZERO(tan)

float nextafter(float, float);
EXPORT float __nv_nextafterf(float x, float y) {
  const float next = nextafter(flushed(x), flushed(y));
  // Where subnormal numbers are flushed, the step away from zero passes over them.
  if (flushes_subnormals() && flushed(x) == 0 && abs(flushed(y)) > 0)
    return copysign(Format<float>::kSmallestNormal, y);
  return flushed(next);
}

double lgamma(double);
EXPORT double __nv_lgamma(double x) {
  // libclc's reflection formula loses up to 5 ulp, so it serves only where gamma itself is out of range.
  if (x > -170 && x < -0x1p-1000 && x != rint(x)) return __nv_log(abs(__nv_tgamma(x)));
  return lgamma(x);
}

double remquo(double, double, int*);
EXPORT double __nv_remquo(double x, double y, int* quotient) {
  const double rest = remquo(x, y, quotient);
  // A GPU gives the three bits that C asks for, and no more.
  *quotient %= 8;
  return rest;
}

double ldexp(double, int);
EXPORT double __nv_ldexp(double x, int n) {
  // libclc adds n to the exponent, which must not overflow.
  return select(is_nan(x), x, ldexp(x, clamp(n, -4096, 4096)));
}
EXPORT double __nv_scalbn(double x, int n) { return __nv_ldexp(x, n); }

int ilogb(float);
int ilogb(double);
EXPORT int __nv_ilogbf(float x) { return select(is_nan(x), INT32_MIN, ilogb(flushed(x))); }
EXPORT int __nv_ilogb(double x) { return select(is_nan(x), INT32_MIN, ilogb(x)); }
