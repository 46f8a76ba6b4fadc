// The `.approx` and `.full` instructions. They keep the ISA's error bounds and give the same bits on every CPU,
// though not the GPU's. The polynomials are minimax fits, lowest power first.
#include <array>
#include <numbers>

#include "compiler/lift/float_math.h"
#include "compiler/lift/function_lifter.h"
#include "compiler/lift/kernel_lifter.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

/// (2^x - 1) / x on [0, 1].
constexpr std::array kExp2 = {0.693147063, 0.240229309, 0.0554852821, 0.00967545155, 0.0012467847, 0.000216129149};
/// log2(1 + x) / x on [sqrt(1/2) - 1, sqrt(2) - 1].
constexpr std::array kLog2 = {1.44269502,   -0.721347213, 0.480910271, -0.360716254, 0.287939101,
                              -0.238675684, 0.215212256,  -0.20893383, 0.129264325};
/// sin(x) / x and cos(x) on [-pi/2, pi/2], in powers of x^2.
constexpr std::array kSine = {1.0, -0.166666567, 0.00833301526, -0.000198064794, 2.59975172e-06};
constexpr std::array kCosine = {1.0, -0.499999315, 0.0416639745, -0.00138557982, 2.31912691e-05};
/// (1 / sqrt(1 - x) - 1) / x where x^2 < 0.005.
constexpr std::array kInverseRoot = {0.499998093, 0.374997228, 0.314037621, 0.275072515};
/// tanh(x) / x near 0, in powers of x^2.
constexpr std::array kTanh = {1.0, -1.0 / 3, 2.0 / 15};

/// Adding this to a small F32 rounds it to an integer, which then stands in the sum's low bits.
constexpr double kIntegerShifter = 0x1.8p23;

Value polynomial(Value x, std::span<const double> coefficients) {
  const Value constant_term = Term(coefficients.front()).like(x);
  return coefficients.size() == 1 ? constant_term : fma(polynomial(x, coefficients.subspan(1)), x, constant_term);
}

/// 2^x, or 0 where that is subnormal.
Value exp2_flushed(Value x) {
  const Value bounded = clamp_keeping_nan(x, -127, 128);
  const Value whole = round_to_integer(bounded, Rounding::Down);
  const Value fraction = bounded - whole;
  const Value power = ((whole + (kIntegerShifter + 127)).as(Type::U32) << 23).as(Type::F32);
  return fma(polynomial(fraction, kExp2), fraction, 1) * power;
}

Value exp2(Value x) {
  const Value tiny = x < -126;
  const Value result = exp2_flushed(select(tiny, x + 24, x));
  return result * replace_if(tiny, 0x1p-24, Term(1).like(x));
}

Value log2(Value x, bool flushes) {
  constexpr uint32_t kSquareRootOfHalf = 0x3f3504f3;
  const double smallest_normal = format_of(Type::F32).smallest_normal();
  const Value tiny = flushes ? constant(x.builder(), Type::Pred, 0) : x < smallest_normal;
  const Value bits = select(tiny, x * 0x1p24, x).as(Type::S32);
  const Value exponent = (bits - kSquareRootOfHalf) >> 23;
  const Value excess = (bits - (exponent << 23)).as(Type::F32) - 1;
  const Value result = fma(polynomial(excess, kLog2), excess, select(tiny, exponent - 24, exponent).to(Type::F32));
  const Value is_zero = flushes ? abs(x) < smallest_normal : x == 0;
  const Value special = replace_if(is_zero, -kInfinity, replace_if(x < 0, kNan, x));
  return select((x > 0) & (x < kInfinity) & !is_zero, result, special);
}

Value sine_or_cosine(Value x, bool is_sine) {
  // Both parts of pi are positive, which keeps the sign of a zero.
  constexpr double kPiHigh = 0x1.921fb4p1, kPiLow = std::numbers::pi - kPiHigh;
  const Value shifted = fma(x, std::numbers::inv_pi, kIntegerShifter);
  const Value half_turns = shifted - kIntegerShifter;
  // The clamp matters only for huge arguments, where any result in [-1, 1] will do.
  const Value angle = clamp_keeping_nan(fma(half_turns, -kPiLow, fma(half_turns, -kPiHigh, x)), -1.572, 1.572);
  const Value value = is_sine ? angle * polynomial(angle * angle, kSine) : polynomial(angle * angle, kCosine);
  return (value.as(Type::U32) ^ (shifted.as(Type::U32) << 31)).as(Type::F32);
}

Value tanh(Value x) {
  const Value growth = exp2_flushed(abs(x) * (2 * std::numbers::log2e));
  const Value far = copysign(subtract_from(1, divide_into(2, growth + 1)), x);
  return select(abs(x) < 0.125, x * polynomial(x * x, kTanh), far);
}

Value flush_if_asked(const Step& step, Value a) { return step.has("ftz") ? flush_subnormal(a) : a; }

/// For a function of one real that sees to `.ftz` itself.
void map_function(Step& step, const std::function<Value(Value)>& function) {
  step.map_elements(
      1, [&](const Values& in) { return round_to(in[0].type(), function(widen(in[0])), Rounding::Nearest); });
}

void lift_ex2(Step& step) { map_function(step, step.has("ftz") ? exp2_flushed : exp2); }
void lift_tanh(Step& step) { map_function(step, tanh); }
void lift_lg2(Step& step) { step.write(log2(step.read(1), step.has("ftz"))); }
void lift_sin(Step& step) { step.write(sine_or_cosine(flush_if_asked(step, step.read(1)), true)); }
void lift_cos(Step& step) { step.write(sine_or_cosine(step.read(1), false)); }
void lift_sqrt(Step& step) { step.write(sqrt(flush_if_asked(step, step.read(1)))); }

/// Within 2^-23.2, in a third of the time of a root and a division. CPUs' own estimates differ from one another.
Value reciprocal_root(Value x) {
  const Value exact = divide_into(1, sqrt(x));
  if (x.type() != Type::F32) return exact;
  // Halving and negating the exponent comes within 3.5% for every positive normal number.
  constexpr uint32_t kEstimateBias = 0x5f37642f;
  const Value estimate = subtract_from(kEstimateBias, x.as(Type::U32) >> 1).as(Type::F32);
  const Value error = fma(-(x * estimate), estimate, 1), square = error * error;
  const std::span terms(kInverseRoot);
  const Value slope = fma(polynomial(error, terms.last(2)), square, polynomial(error, terms.first(2)));
  return select(square < 0.005, fma(estimate * error, slope, estimate), exact);
}

Value reciprocal(const Step& step, Value a) {
  return step.is("rsqrt") ? reciprocal_root(a) : flush_if_asked(step, divide_into(1, a));
}

void lift_reciprocal(Step& step) { step.write(reciprocal(step, flush_if_asked(step, step.read(1)))); }

/// These forms use only the upper word of the source, and set only that of the result.
void lift_coarse_reciprocal(Step& step) {
  const auto upper_word = [](Value a) { return (a.as(Type::U64) & ~ones(32)).as(Type::F64); };
  const Value a = step.read(1);
  step.write(replace_if(is_nan(a), kNan, upper_word(reciprocal(step, flush_subnormal(upper_word(a))))));
}

void lift_div(Step& step) {
  const Value a = flush_if_asked(step, step.read(1));
  Value b = flush_if_asked(step, step.read(2));
  // The GPU multiplies by a reciprocal, which is zero for such divisors.
  if (step.has("approx")) b = replace_if(abs(b) > 0x1p126, copysign(kInfinity, b), b);
  const bool flushes_by_hand = step.has("ftz") && !step.function().kernel().cpu_flushes();
  step.write(flushes_by_hand ? flush_underflow(a / b, a * 2 / b) : flush_if_asked(step, a / b));
}

constexpr auto kForms = std::to_array<Form>({
    {"ex2.approx{.ftz}.f32", lift_ex2},
    {"ex2.approx.HALF", lift_ex2},
    {"ex2.approx.ftz.BRAIN", lift_ex2},
    {"lg2.approx{.ftz}.f32", lift_lg2},
    {"sin.approx{.ftz}.f32", lift_sin},
    {"cos.approx{.ftz}.f32", lift_cos},
    {"tanh.approx.f32|HALF|BRAIN", lift_tanh},
    {"sqrt.approx{.ftz}.f32", lift_sqrt},
    {"rcp|rsqrt.approx{.ftz}.f32", lift_reciprocal},
    {"rsqrt.approx.f64", lift_reciprocal},
    {"rcp|rsqrt.approx.ftz.f64", lift_coarse_reciprocal},
    {"div.approx|full{.ftz}.f32", lift_div},
});

}  // namespace

Forms approximate_forms() { return kForms; }

}  // namespace lockstep::lift
