// The bounds are those of the CUDA C++ Programming Guide's appendix "Mathematical Functions".
#include <algorithm>
#include <climits>
#include <cmath>

#include "math/function.h"
#include "math/references.h"

namespace lockstep::math_test {
namespace {

using Args = const Arguments&;
using Reference = std::function<Real(Args)>;

constexpr UlpBound kExact = {0, 0};
constexpr Range kUnit = {-1, 1};

Reference of(Real (*function)(Real)) {
  return [function](Args a) { return function(a.x); };
}

Reference of(Real (*function)(Real, Real)) {
  return [function](Args a) { return function(a.x, a.y); };
}

Reference reciprocal(const Reference& function) {
  return [function](Args a) { return 1 / function(a); };
}

/// For results that depend on the precision, or that rounding twice would spoil.
Reference natively(auto function) {
  return [function](Args a) -> Real {
    if (a.precision == Precision::Float) return function(float(a.x), float(a.y), float(a.z));
    return function(double(a.x), double(a.y), double(a.z));
  };
}

/// Makes the second argument an integer in [low, high].
auto integer_between(int low, int high) {
  return [=](Arguments& a) {
    a.y = std::isfinite(a.y) ? low + std::fmod(std::trunc(std::abs(a.y) * 977), Real(high - low + 1)) : 0;
  };
}

/// Half the time, moves the exponent to where the power spans its whole range.
void spread_power(Arguments& a) {
  const Real reach = a.precision == Precision::Float ? 15 : 108;
  if (a.x > 0 && a.z > 0 && std::abs(a.y) <= 10) a.y = a.y * reach / std::log2(a.x);
}

std::vector<Function> exponentials() {
  return {
      {"exp", {2, 1}, of(expl), 1, {-110, 100}, {88.72, -87.34, -103.28, 709.78, -708.4, -744.44}},
      {"exp2", {2, 1}, of(exp2l), 1, {-155, 130}, {128, -126, -149, 1024, -1022, -1074}},
      {"exp10", {2, 1}, of(exp10l), 1, {-47, 40}, {38.53, -37.93, -44.85, 308.25, -307.65, -323.3}},
      {"expm1", {1, 1}, of(expm1l), 1, {-2, 2}, {88.72, 709.78}},
      {"log", {1, 1}, of(logl), 1, {0.25, 4}},
      {"log2", {1, 1}, of(log2l), 1, {0.25, 4}},
      {"log10", {2, 1}, of(log10l), 1, {0.25, 4}},
      {"log1p", {1, 1}, of(log1pl), 1, {-1, 2}},
      {"pow", {4, 2}, of(powl), 2, {-10, 10}, {0.7071, 1.4142}, spread_power},
      {"powi", {4, 2}, of(powl), 2, {-10, 10}, {}, integer_between(-130, 130)},
      {"sinh", {3, 2}, of(sinhl), 1, {-3, 3}, {89.41, 710.47}},
      {"cosh", {2, 1}, of(coshl), 1, {-3, 3}, {89.41, 710.47}},
      {"tanh", {2, 1}, of(tanhl), 1, {-2, 2}},
      {"asinh", {3, 3}, of(asinhl), 1, {-3, 3}},
      {"acosh", {4, 3}, of(acoshl), 1, {1, 4}},
      {"atanh", {3, 2}, of(atanhl), 1, kUnit},
  };
}

std::vector<Function> trigonometry() {
  const Range turns = {-0x1.2p17, 0x1.2p17};
  // The float and the double that come closest to a multiple of pi/2, and where the reduction changes method.
  const std::vector<Real> hardest = {0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849, 0x1p17, 0x1p40};
  return {
      {"sin", {2, 2}, of(sinl), 1, turns, hardest},
      {"cos", {2, 2}, of(cosl), 1, turns, hardest},
      {"tan", {4, 2}, of(tanl), 1, turns, hardest},
      {"sincos_sine", {2, 2}, of(sinl), 1, turns, hardest},
      {"sincos_cosine", {2, 2}, of(cosl), 1, turns, hardest},
      {"sinpi", {1, 2}, of(reference::sinpi)},
      {"cospi", {1, 2}, of(reference::cospi)},
      {"sincospi_sine", {1, 2}, of(reference::sinpi)},
      {"sincospi_cosine", {1, 2}, of(reference::cospi)},
      {"asin", {2, 2}, of(asinl), 1, kUnit},
      {"acos", {2, 2}, of(acosl), 1, kUnit},
      {"atan", {2, 2}, of(atanl), 1, {-3, 3}},
      {"atan2", {3, 2}, of(atan2l), 2},
  };
}

std::vector<Function> roots() {
  const Reference length = [](Args a) { return std::hypot(std::hypot(a.x, a.y), std::hypot(a.z, a.w)); };
  const auto coordinates = [length](int count) -> Reference {
    return [=](Args a) { return length({a.x, a.y, count > 2 ? a.z : 0, count > 3 ? a.w : 0}); };
  };
  return {
      {"sqrt", kExact, natively([](auto x, auto, auto) { return std::sqrt(x); })},
      {"rsqrt", {2, 1}, reciprocal(of(sqrtl))},
      {"cbrt", {1, 1}, of(cbrtl)},
      {"rcbrt", {1, 1}, reciprocal(of(cbrtl))},
      {"hypot", {3, 2}, coordinates(2), 2},
      {"rhypot", {2, 1}, reciprocal(coordinates(2)), 2},
      {"norm3d", {3, 2}, coordinates(3), 3},
      {"rnorm3d", {2, 1}, reciprocal(coordinates(3)), 3},
      {"norm4d", {3, 2}, coordinates(4), 4},
      {"rnorm4d", {2, 1}, reciprocal(coordinates(4)), 4},
      // CUDA gives these two no bound, so they are held to that of four coordinates.
      {"norm", {3, 2}, coordinates(4), 4},
      {"rnorm", {2, 1}, reciprocal(coordinates(4)), 4},
  };
}

std::vector<Function> statistics() {
  const auto among_negative_zeros = [](Args a) -> Real {
    const Range exempt = a.precision == Precision::Float ? Range{-10.001, -2.264} : Range{-23.0001, -2.2637};
    // CUDA says only "larger" here; a few ulps of the terms that cancel is our own bound.
    return a.x > exempt.low && a.x < exempt.high ? (a.precision == Precision::Float ? 2e-6 : 2e-14) : 0;
  };
  return {
      {"erf", {2, 2}, of(erfl), 1, {-4, 4}},
      {"erfc", {4, 5}, of(erfcl), 1, {-3, 28}},
      {"erfcx", {4, 4}, of(reference::erfcx), 1, {-27, 30}},
      {"erfinv", {2, 5}, of(reference::erfinv), 1, kUnit},
      {"erfcinv", {4, 6}, of(reference::erfcinv), 1, {0, 2}},
      {"normcdf", {5, 5}, of(reference::normcdf), 1, {-39, 6}},
      {"normcdfinv", {5, 8}, of(reference::normcdfinv), 1, {0, 1}},
      {"lgamma", {6, 4}, of(lgammal), 1, {-3, 10}, {}, nullptr, among_negative_zeros},
      {"tgamma", {5, 10}, of(tgammal), 1, {-190, 175}},
  };
}

std::vector<Function> bessel_functions() {
  using reference::bessel_j, reference::bessel_y, reference::bessel_i;
  const auto allowed = [](Args a) -> Real { return a.precision == Precision::Float ? 2.2e-6 : 5e-12; };
  const auto oscillating = [&](const char* name, Real (*function)(int, Real), int order, std::vector<Real> zeros) {
    return Function{.name = name,
                    .bound = {9, 7},
                    .reference = [=](Args a) { return function(order, a.x); },
                    .landmarks = std::move(zeros),
                    .absolute_bound = [=](Args a) { return std::abs(a.x) < 8 ? 0 : allowed(a); },
                    .thinning = 10};
  };
  // Below the order, CUDA bounds only ynf, by 2 + 2.5 n ulps. That is asked of all four here.
  const auto any_order = [&](const char* name, Real (*function)(int, Real)) {
    const Reference value = [=](Args a) { return function(static_cast<int>(a.y), a.x); };
    const auto bound = [=](Args a) {
      if (std::abs(a.x) >= a.y) return allowed(a);
      const Real ulp = a.precision == Precision::Float ? 0x1p-24 : 0x1p-53;
      return (2 + 2.5 * a.y) *
             std::max(ulp * std::abs(value(a)), a.precision == Precision::Float ? 0x1p-149L : 0x1p-1074L);
    };
    return Function{name, kExact, value, 2, {0, 300}, {}, integer_between(-1, 128), bound, 100};
  };
  return {
      oscillating("j0", bessel_j, 0, {2.404825557695773, 5.520078110286311}),
      oscillating("j1", bessel_j, 1, {3.831705970207512, 7.015586669815619}),
      oscillating("y0", bessel_y, 0, {0.8935769662791675, 3.957678419314858, 7.086051060301773}),
      oscillating("y1", bessel_y, 1, {2.197141326031017, 5.429681040794135}),
      any_order("jn", bessel_j),
      any_order("yn", bessel_y),
      {"cyl_bessel_i0", {6, 6}, [](Args a) { return bessel_i(0, a.x); }, 1, {-20, 20}, {91.9, 713.98}},
      {"cyl_bessel_i1", {6, 6}, [](Args a) { return bessel_i(1, a.x); }, 1, {-20, 20}, {91.9, 713.98}},
  };
}

Real ilogb(Real x) {
  if (x == 0 || std::isnan(x)) return INT_MIN;
  return std::isinf(x) ? INT_MAX : std::ilogb(x);
}

/// A conversion to long long saturates, and gives the lowest value for NaN.
Reference saturated(Real (*round)(Real)) {
  return
      [round](Args a) { return std::isnan(a.x) ? LLONG_MIN : std::clamp<Real>(round(a.x), LLONG_MIN, LLONG_MAX) + 0; };
}

/// fmin and fmax, with -0 below +0.
Reference extreme(Real (*pick)(Real, Real)) {
  return [pick](Args a) {
    return a.x == 0 && a.y == 0 ? 0 * pick(std::copysign(1.0L, a.x), std::copysign(1.0L, a.y)) : pick(a.x, a.y);
  };
}

Real frexp_exponent(Real x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; }

/// The sign and the low three bits of the quotient.
Real remquo_quotient(Real x, Real y) {
  int quotient = 0;
  return std::isnan(std::remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

std::vector<Function> exact_functions() {
  const Reference scaled = [](Args a) { return std::ldexp(a.x, static_cast<int>(a.y)); };
  return {
      {"fabs", kExact, of(fabsl)},
      {"floor", kExact, of(floorl)},
      {"ceil", kExact, of(ceill)},
      {"trunc", kExact, of(truncl)},
      {"round", kExact, of(roundl)},
      {"rint", kExact, of(rintl)},
      {"nearbyint", kExact, of(rintl)},
      {"llrint", kExact, saturated(rintl)},
      {"llround", kExact, saturated(roundl)},
      {"logb", kExact, of(logbl)},
      {"ilogb", kExact, of(ilogb)},
      {"frexp", kExact, [](Args a) { return std::ldexp(a.x, -static_cast<int>(frexp_exponent(a.x))); }},
      {"frexp_exponent", kExact, of(frexp_exponent)},
      {"modf", kExact, [](Arguments a) { return std::modf(a.x, &a.y); }},
      {"modf_integer", kExact, of(truncl)},
      {"ldexp", kExact, scaled, 2, {-10, 10}, {}, integer_between(-300, 300)},
      {"scalbn", kExact, scaled, 2, {-10, 10}, {}, integer_between(-2200, 2200)},
      {"copysign", kExact, of(copysignl), 2},
      {"fmin", kExact, extreme(fminl), 2},
      {"fmax", kExact, extreme(fmaxl), 2},
      {"fmod", kExact, of(fmodl), 2},
      {"remainder", kExact, of(remainderl), 2},
      {"remquo", kExact, of(remainderl), 2},
      {"remquo_quotient", kExact, of(remquo_quotient), 2},
      {"fdim", kExact, natively([](auto x, auto y, auto) { return std::fdim(x, y); }), 2},
      {"nextafter", kExact, natively([](auto x, auto y, auto) { return std::nextafter(x, y); }), 2},
      {"fma", kExact, natively([](auto x, auto y, auto z) { return std::fma(x, y, z); }), 3},
  };
}

}  // namespace

std::vector<Function> all_functions() {
  std::vector<Function> all;
  for (const auto family : {exponentials, trigonometry, roots, statistics, bessel_functions, exact_functions}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  return all;
}

}  // namespace lockstep::math_test
