#include "math/references.h"

#include <mpfr.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace lockstep::math_test::reference {
namespace {

constexpr Real kPi = std::numbers::pi_v<Real>;
constexpr Real kRootOf2 = std::numbers::sqrt2_v<Real>;
constexpr Real kInverseRootOfPi = std::numbers::inv_sqrtpi_v<Real>;
constexpr Real kEpsilon = std::numeric_limits<Real>::epsilon();

Real with_mpfr(int (*function)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t), int order, Real x) {
  if (order < 0) return NAN;
  mpfr_t value;
  mpfr_init2(value, std::numeric_limits<Real>::digits);
  mpfr_set_ld(value, x, MPFR_RNDN);
  function(value, order, value, MPFR_RNDN);
  const Real result = mpfr_get_ld(value, MPFR_RNDN);
  mpfr_clear(value);
  return result;
}

/// e^(factor x^2) for a power of two `factor`, with the rounding of the square put back.
Real exp_of_square(Real factor, Real x) {
  const Real square = x * x;
  return std::exp(factor * square) * (std::isinf(x) ? 1 : 1 + factor * std::fma(x, x, -square));
}

/// Newton's method, for functions on which it converges from `start`.
Real solve(Real start, const std::function<Real(Real)>& step) {
  Real root = start;
  for (int i = 0; i < 100; ++i) {
    const Real change = step(root);
    root += change;
    if (std::abs(change) <= 64 * kEpsilon * std::abs(root)) break;
  }
  return root;
}

}  // namespace

Real sinpi(Real x) {
  const Real turn = std::remainder(x, 2.0L);
  const Real folded = std::abs(turn) > 0.5 ? std::copysign(1.0L, turn) - turn : turn;
  return folded == 0 ? std::copysign(0.0L, x) : std::sin(kPi * folded);
}

Real cospi(Real x) { return std::sin(kPi * (0.5L - std::abs(std::remainder(x, 2.0L)))); }

Real erfcx(Real x) {
  if (x < -100) return INFINITY;
  if (!(x > 50)) return std::erfc(x) * exp_of_square(1, x);
  Real sum = 0;
  Real term = 1;
  for (int k = 0; k < 12; ++k) {
    sum += term;
    term *= -(k + 0.5L) / (x * x);
  }
  return sum * kInverseRootOfPi / x;
}

Real erfinv(Real x) {
  if (x == 0) return x;
  if (!(std::abs(x) <= 0.5)) return std::copysign(erfcinv(1 - std::abs(x)), x);
  return solve(x, [x](Real y) { return (x - std::erf(y)) * std::exp(y * y) / (2 * kInverseRootOfPi); });
}

Real erfcinv(Real c) {
  if (c == 0) return INFINITY;
  if (!(c > 0 && c <= 2)) return NAN;
  if (c >= 0.5) return erfinv(1 - c);
  return solve(std::sqrt(-std::log(c)),
               [c](Real y) { return std::log(std::erfc(y) / c) * erfcx(y) / (2 * kInverseRootOfPi); });
}

Real normcdf(Real x) {
  const Real a = std::abs(x);
  const Real tail = a > 100 ? 0 : erfcx(a / kRootOf2) * exp_of_square(-0.5, a) / 2;
  return x > 0 ? 1 - tail : tail;
}

Real normcdfinv(Real p) { return 0 - kRootOf2 * erfcinv(2 * p); }

Real bessel_j(int order, Real x) {
  // MPFR gives +0 at negative infinity for every order; CUDA keeps the function odd or even.
  const Real value = with_mpfr(mpfr_jn, order, std::abs(x));
  return order % 2 != 0 && std::signbit(x) ? -value : value;
}

Real bessel_y(int order, Real x) { return with_mpfr(mpfr_yn, order, x); }

Real bessel_i(int order, Real x) {
  const Real first = order == 0 ? 1 : x / 2;
  if (std::isnan(x) || std::abs(x) > 800) return first * std::abs(x) * INFINITY;
  // Every term of the power series has the same sign.
  Real sum = first;
  Real term = first;
  for (int k = 1; std::abs(term) > kEpsilon * std::abs(sum); ++k) {
    term = term * x / (4 * k) * x / (k + order);
    sum += term;
  }
  return sum;
}

}  // namespace lockstep::math_test::reference
