#include "compiler/lift/float_math.h"

#include <cmath>

namespace lockstep::lift {
namespace {

constexpr uint16_t kShortNan = 0x7fff;

/// Rounds again, given the nearest value in any format and a real with the sign of (exact - nearest).
/// An error of NaN counts as none: it arises only from infinite operands, whose results are exact.
Value redirect(Value nearest, Value error, Rounding rounding) {
  const Value bits = nearest.as_signed();
  const Value negative = bits < 0;
  const Value outward_error = select(negative, -error, error);
  const Value too_small = outward_error > 0, too_large = outward_error < 0;
  const Value truncated = bits - too_large.to(bits.type());
  const Value enlarged = bits + too_small.to(bits.type());
  switch (rounding) {
    case Rounding::Nearest: return nearest;
    case Rounding::Zero: return truncated.as(nearest.type());
    case Rounding::Down: return select(negative, enlarged, truncated).as(nearest.type());
    case Rounding::Up: return select(negative, truncated, enlarged).as(nearest.type());
    case Rounding::Odd: break;
  }
  return (truncated | (too_small | too_large).to(bits.type())).as(nearest.type());
}

/// What rounding took from a + b. An overflow gives an infinity of the right sign.
Value sum_error(Value a, Value b, Value sum) {
  const Value a_is_larger = abs(a) >= abs(b);
  return select(a_is_larger, b, a) - (sum - select(a_is_larger, a, b));
}

/// An F64 as significand * 2^exponent, so that errors can be computed without underflow. The significand's size is
/// in [1, 2), unless the number is zero, infinite or NaN: those are their own significands.
struct Scaled {
  Value significand;
  Value exponent;

  explicit Scaled(Value number) {
    constexpr int kBoost = 64;
    const Format format = format_of(Type::F64);
    const Value subnormal = abs(number) < format.smallest_normal();
    const Value bits = select(subnormal, number * std::ldexp(1.0, kBoost), number).as(Type::U64);
    const Value field = bits & format.infinity();
    const Value unit_size = (bits ^ field) | uint64_t{1023} << format.fraction_bits;
    significand = select((field == 0) | (field == format.infinity()), number, unit_size.as(Type::F64));
    const Value biased = (field >> format.fraction_bits).to(Type::S32);
    exponent = select(subnormal, biased - kBoost, biased) - format.bias();
  }

  /// The number divided by 2^unit. Where that is far from 1, only its being far matters.
  Value in_units_of(Value unit) const {
    constexpr int kFar = 120;
    const Format format = format_of(Type::F64);
    const Value power = max(min(exponent - unit, kFar), -kFar) + format.bias();
    return significand * (power.to(Type::S64) << format.fraction_bits).as(Type::F64);
  }
};

/// The error of a fused multiply-add, after Boldo and Muller.
Value multiply_add_error(Value a, Value b, Value c, Value nearest) {
  const Scaled left(a), right(b);
  const Value unit = left.exponent + right.exponent;
  const Value product = left.significand * right.significand;
  const Value product_error = fma(left.significand, right.significand, -product);
  const Value addend = Scaled(c).in_units_of(unit);
  const Value tail = addend + product_error;
  const Value head = product + tail;
  const Value difference = head - Scaled(nearest).in_units_of(unit);
  return difference + sum_error(product, tail, head) + sum_error(addend, product_error, tail);
}

Value to_double(Value a) { return a.to(Type::F64); }

Value nearest_short(Type type, Value single) {
  if (type == Type::F16) return float_to_half(single);
  return round_off_bits(single.as(Type::U32), 16).to(Type::U16).as(Type::BF16);
}

}  // namespace

double Format::smallest_normal() const { return std::ldexp(1.0, 1 - bias()); }
double Format::largest() const { return std::ldexp(2 - std::ldexp(1.0, -static_cast<int>(fraction_bits)), bias()); }

Format format_of(Type type) {
  switch (type) {
    case Type::F16: return {5, 10};
    case Type::BF16: return {8, 7};
    case Type::TF32: return {8, 10};
    case Type::F32: return {8, 23};
    default: return {11, 52};
  }
}

Value add(Value a, Value b, Rounding rounding) {
  if (rounding == Rounding::Nearest) return a + b;
  // Only when rounding down is an exact zero negative, which this mirror image gives.
  if (rounding == Rounding::Down) return -add(-a, -b, Rounding::Up);
  const Value sum = a + b;
  return redirect(sum, sum_error(a, b, sum), rounding);
}

Value multiply(Value a, Value b, Rounding rounding) {
  if (rounding == Rounding::Nearest) return a * b;
  if (a.type() == Type::F32) return round_to(Type::F32, to_double(a) * to_double(b), rounding);
  const Value product = a * b;
  const Scaled left(a), right(b);
  const Value scaled_product = Scaled(product).in_units_of(left.exponent + right.exponent);
  return redirect(product, fma(left.significand, right.significand, -scaled_product), rounding);
}

Value multiply_add(Value a, Value b, Value c, Rounding rounding) {
  if (rounding == Rounding::Nearest) return fma(a, b, c);
  if (rounding == Rounding::Down) return -multiply_add(-a, b, -c, Rounding::Up);
  if (a.type() == Type::F32) {
    return round_to(Type::F32, add(to_double(a) * to_double(b), to_double(c), Rounding::Odd), rounding);
  }
  const Value nearest = fma(a, b, c);
  return redirect(nearest, multiply_add_error(a, b, c, nearest), rounding);
}

// An inexact quotient or root of F32 values is never so close to an F32 that rounding it to F64 lands there.
Value divide(Value a, Value b, Rounding rounding) {
  if (rounding == Rounding::Nearest) return a / b;
  if (a.type() == Type::F32) return round_to(Type::F32, to_double(a) / to_double(b), rounding);
  const Value quotient = a / b;
  const Scaled dividend(a), divisor(b);
  const Value scaled_quotient = Scaled(quotient).in_units_of(dividend.exponent - divisor.exponent);
  const Value remainder = fma(-scaled_quotient, divisor.significand, dividend.significand);
  return redirect(quotient, remainder * divisor.significand, rounding);
}

Value square_root(Value a, Rounding rounding) {
  if (rounding == Rounding::Nearest) return sqrt(a);
  if (a.type() == Type::F32) return round_to(Type::F32, sqrt(to_double(a)), rounding);
  const Value nearest = sqrt(a);
  const Scaled root(nearest);
  return redirect(nearest, fma(-root.significand, root.significand, Scaled(a).in_units_of(root.exponent * 2)),
                  rounding);
}

Value widen(Value a) {
  if (a.type() == Type::F16) return half_to_float(a);
  return a.type() == Type::BF16 ? (a.as(Type::U16).to(Type::U32) << 16).as(Type::F32) : a;
}

Value round_to(Type type, Value a, Rounding rounding) {
  if (is_real(type)) {
    const Value nearest = a.to(type);
    if (rounding == Rounding::Nearest || bits_of(type) >= a.bits()) return nearest;
    return redirect(nearest, a - to_double(nearest), rounding);
  }
  const Value single = round_to(Type::F32, a, Rounding::Odd);
  Value result = nearest_short(type, single);
  if (rounding != Rounding::Nearest) result = redirect(result, single - widen(result), rounding);
  return replace_if(is_nan(single), kShortNan, result);
}

Value round_off_bits(Value bits, unsigned count) { return (bits + ones(count - 1) + ((bits >> count) & 1)) >> count; }

Value flush_subnormal(Value a) {
  if (a.is_flushed()) return a;
  const Format format = format_of(a.type());
  const Value bits = a.as_unsigned();
  Value flushed = select((bits & format.infinity()) == 0, bits & format.sign_bit(), bits).as(a.type());
  flushed.mark_flushed();
  return flushed;
}

Value flush_underflow(Value result, Value doubled) {
  const Format format = format_of(result.type());
  const Value bits = result.as_unsigned();
  const Value is_tiny = abs(widen(doubled)) < 2 * format.smallest_normal();
  Value flushed = select(is_tiny, bits & format.sign_bit(), bits).as(result.type());
  flushed.mark_flushed();
  return flushed;
}

Value clamp_keeping_nan(Value a, double low, double high) {
  const Value raised = replace_if(a < low, low, a);
  return replace_if(raised > high, high, raised);
}

Value saturate(Value a) {
  const Value positive = select(a > 0, a, 0);
  return select(positive < 1, positive, 1);
}

Value rectify(Value a) { return replace_if(a <= 0, 0, a); }

}  // namespace lockstep::lift
