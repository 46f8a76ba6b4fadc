// Bessel functions. Orders 0 and 1 have three ranges: series near zero, a table of pieces, and asymptotic forms.
#include "toolchain/devicelib/exponential.h"

using namespace lockstep::devicelib;

namespace {

constexpr double kPiecesFrom = 0.5;
constexpr double kPiecesTo = 8;
constexpr double kTwoOverPi = 0x1.45f306dc9c883p-1;

/// Each octave has two pieces, so the exponent and the next bit of x are the index.
double piecewise(double x, const Piece* pieces) {
  const Piece& piece = pieces[(to_bits(x) - to_bits(kPiecesFrom)) >> (Format<double>::kFractionBits - 1)];
  double sum = 0;
#pragma nounroll
  for (int i = sizeof piece.coefficients / sizeof(double); i-- > 0;) {
    sum = fma(sum, x - piece.centre, piece.coefficients[i]);
  }
  return sum;
}

struct Wave {
  double j;
  double y;
};

/// Hankel's expansion for large x.
template <int Order>
Wave wave(double x) {
  if (x == kInfinity) return {0, 0};
  const double inverse = 1 / x;
  const double p = polynomial(inverse * inverse, Order == 0 ? kHankel0Real : kHankel1Real);
  const double q = polynomial(inverse * inverse, Order == 0 ? kHankel0Imaginary : kHankel1Imaginary) * inverse;
  double sine = 0;
  double cosine = 0;
  __nv_sincos(x, &sine, &cosine);
  // sqrt(2) times the cosine and sine of the phase, x - (2 Order + 1) pi/4.
  const double real = Order == 0 ? sine + cosine : sine - cosine;
  const double imaginary = Order == 0 ? sine - cosine : -sine - cosine;
  const double amplitude = __nv_rsqrt(x);
  return {amplitude * fma(p, real, -q * imaginary), amplitude * fma(p, imaginary, q * real)};
}

template <int Order, int N>
double series(double x, const double (&order0)[N], const double (&order1)[N]) {
  return Order == 0 ? polynomial(x * x, order0) : x * polynomial(x * x, order1);
}

/// Extends a function of |x| to negative x.
double with_parity(int order, double value, double x) { return order % 2 == 0 ? value : value * copysign(1.0, x); }

template <int Order>
double bessel_j(double x) {
  const double a = abs(x);
  if (a < kPiecesFrom) return series<Order>(x, kJ0Near, kJ1Near);
  return with_parity(Order, a < kPiecesTo ? piecewise(a, Order == 0 ? kJ0Pieces : kJ1Pieces) : wave<Order>(a).j, x);
}

template <int Order>
double bessel_y(double x) {
  if (x == 0) return -kInfinity;
  if (x < kPiecesFrom) {
    const double regular =
        fma(kTwoOverPi * __nv_log(x), series<Order>(x, kJ0Near, kJ1Near), series<Order>(x, kY0Near, kY1Near));
    return Order == 0 ? regular : regular - kTwoOverPi / x;
  }
  return x < kPiecesTo ? piecewise(x, Order == 0 ? kY0Pieces : kY1Pieces) : wave<Order>(x).y;
}

template <int Order>
double bessel_i(double x) {
  const double a = at_most(abs(x), kExpLimit<double>);
  if (a < kPiecesFrom) return series<Order>(x, kI0Near, kI1Near);
  const double scaled = a < kPiecesTo ? piecewise(a, Order == 0 ? kScaledI0Pieces : kScaledI1Pieces)
                                      : polynomial(8 / a - 0.5, Order == 0 ? kI0Far : kI1Far) / __builtin_sqrt(a);
  return with_parity(Order, exp_times<double>({a, 0}, scaled), x);
}

/// Order n from orders 0 and 1. This is stable for Y, and for J while n <= x.
double recur_upward(int n, double x, double order0, double order1) {
  double previous = order0;
  double current = order1;
  for (int k = 1; k < n && abs(current) < kInfinity; ++k) {
    const double next = fma(2.0 * k / x, current, -previous);
    previous = current;
    current = next;
  }
  return n == 0 ? order0 : current;
}

/// J(n, x) / J(m, x) for x < m + 1 <= n: a product of the ratios of neighbouring orders, which are stable downward.
double decay(int m, int n, double x) {
  double ratio = 0;
  double product = 1;
  for (double k = n + 20 + rint(__builtin_sqrt(40.0 * n)); k > m && product != 0;
       --k) {  // NOLINT(*-float-loop-counter)
    ratio = x / fma(-x, ratio, 2 * k);
    if (k <= n) product *= ratio;
  }
  return product;
}

}  // namespace

#define BESSEL(name, function)                         \
  double __nv_##name(double x) { return function(x); } \
  float __nv_##name##f(float x) { return static_cast<float>(__nv_##name(x)); }

extern "C" {

BESSEL(j0, bessel_j<0>)
BESSEL(j1, bessel_j<1>)
BESSEL(y0, bessel_y<0>)
BESSEL(y1, bessel_y<1>)
BESSEL(cyl_bessel_i0, bessel_i<0>)
BESSEL(cyl_bessel_i1, bessel_i<1>)

double __nv_jn(int n, double x) {
  if (n < 0) return kNan;
  const double a = abs(x);
  const int stable = a < n ? static_cast<int>(a) : n;
  const double value = recur_upward(stable, a, __nv_j0(a), __nv_j1(a));
  return with_parity(n, stable < n ? value * decay(stable, n, a) : value, x);
}

double __nv_yn(int n, double x) { return n < 0 ? kNan : recur_upward(n, x, __nv_y0(x), __nv_y1(x)); }

float __nv_jnf(int n, float x) { return static_cast<float>(__nv_jn(n, x)); }
float __nv_ynf(int n, float x) { return static_cast<float>(__nv_yn(n, x)); }
}
