// Integer arithmetic, carry chains and dot products.
#include <array>

#include "compiler/lift/integer_math.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

Type double_width(Type type) { return integer_type(2 * bits_of(type), is_signed(type)); }

Value wide_product(Value a, Value b) { return a.to(double_width(a.type())) * b.to(double_width(b.type())); }

Value high_product(Value a, Value b) {
  if (a.bits() < 64) return (wide_product(a, b) >> a.bits()).to(a.type());
  const Value x = a.as_unsigned(), y = b.as_unsigned();
  const Value x_low = x & ones(32), x_high = x >> 32, y_low = y & ones(32), y_high = y >> 32;
  const Value first = x_high * y_low + ((x_low * y_low) >> 32);
  const Value second = x_low * y_high + (first & ones(32));
  const Value high = (x_high * y_high + (first >> 32) + (second >> 32)).as(a.type());
  return is_signed(a.type()) ? high - ((a >> 63) & b) - ((b >> 63) & a) : high;
}

/// The part of the product of operands 1 and 2 that the instruction asks for.
Value product(Step& step) {
  const Value a = step.read(1), b = step.read(2);
  if (step.name().ends_with("24")) {
    const Value short_a = extend_low_bits(a, step.u32(24)), short_b = extend_low_bits(b, step.u32(24));
    return step.has("lo") ? short_a * short_b : (wide_product(short_a, short_b) >> 16).to(a.type());
  }
  return step.has("lo") ? a * b : step.has("hi") ? high_product(a, b) : wide_product(a, b);
}

Value sum(const Step& step, Value a, Value b) {
  const auto combine = [&](Value left, Value right) { return step.is("sub") ? left - right : left + right; };
  if (!step.has("sat")) return combine(a, b);
  return clamp_to_width(combine(a.to(Type::S64), b.to(Type::S64)), 32, true).to(Type::S32);
}

void lift_add(Step& step) {
  step.map_elements(2, [&](const Values& in) { return sum(step, in[0], in[1]); });
}

void lift_mul(Step& step) { step.write(product(step)); }

void lift_mad(Step& step) {
  const Value multiplied = product(step);
  step.write(sum(step, multiplied, step.read(3, multiplied.type())));
}

void lift_with_carry(Step& step) {
  const bool multiplies = step.name().starts_with("mad"), subtracts = step.name().starts_with("sub");
  const Value a = (multiplies ? product(step) : step.read(1)).as_unsigned();
  const Value b = step.read(multiplies ? 3 : 2).as_unsigned();
  Registers& registers = step.function().registers();
  // The GPU subtracts by adding the complement, so its flag is clear after a borrow. Mixed chains show this.
  const Value carry =
      step.name().ends_with('c') ? registers.read(kCarryFlag, Type::Pred) ^ subtracts : step.truth(false);
  const Value partial = subtracts ? a - b : a + b;
  const Value result = subtracts ? partial - carry.to(a.type()) : partial + carry.to(a.type());
  step.write(result);
  if (step.has("cc")) {
    registers.write(kCarryFlag, subtracts ? (a >= b) & (partial >= result) : (partial < a) | (result < partial));
  }
}

void lift_divide(Step& step) {
  // The divisor's stand-in does not depend on the dividend, so a divisor that all lanes share stays shared.
  const Value a = step.read(1), b = step.read(2);
  const Value by_zero = b == 0;
  const Value by_minus_one = is_signed(a.type()) ? b == -1 : step.truth(false);
  const Value divisor = replace_if(by_zero | by_minus_one, 1, b);
  const Value result = step.is("rem") ? a % divisor : replace_if(by_minus_one, -a, a / divisor);
  step.write(replace_if(by_zero, -1, result));
}

void lift_abs(Step& step) { step.write(abs(step.read(1))); }
void lift_neg(Step& step) { step.write(-step.read(1)); }

void lift_min_max(Step& step) {
  step.map_elements(2, [&](const Values& in) {
    const Value chosen = step.is("min") ? min(in[0], in[1]) : max(in[0], in[1]);
    return step.has("relu") ? max(chosen, 0) : chosen;
  });
}

void lift_sad(Step& step) {
  const Value a = step.read(1), b = step.read(2);
  step.write(max(a, b) - min(a, b) + step.read(3));
}

void lift_dot_product(Step& step) {
  const Values a = split(step.read(1), integer_type(step.is("dp4a") ? 8 : 16, is_signed(step.type(0))));
  const Values b = split(step.read(2), integer_type(8, is_signed(step.type(1))));
  const size_t first = step.has("hi") ? 2 : 0;
  Value total = step.read(3);
  for (size_t index = 0; index < a.size(); ++index) {
    total = total + a[index].to(total.type()) * b[first + index].to(total.type());
  }
  step.write(total);
}

constexpr auto kForms = std::to_array<Form>({
    {"add.INT|u16x2|s16x2", lift_add},
    {"sub.INT", lift_add},
    {"add|sub.sat.s32", lift_add},
    {"mul.lo|hi.INT", lift_mul},
    {"mul.wide.u16|s16|INT32", lift_mul},
    {"mul24.lo|hi.INT32", lift_mul},
    {"mad.lo|hi.INT", lift_mad},
    {"mad.wide.u16|s16|INT32", lift_mad},
    {"mad24.lo|hi.INT32", lift_mad},
    {"mad|mad24.hi.sat.s32", lift_mad},
    {"add|sub.cc.LONG", lift_with_carry},
    {"addc|subc{.cc}.LONG", lift_with_carry},
    {"mad.lo|hi.cc.LONG", lift_with_carry},
    {"madc.lo|hi{.cc}.LONG", lift_with_carry},
    {"div|rem.INT", lift_divide},
    {"abs.s16|s32|s64", lift_abs},
    {"neg.s16|s32|s64", lift_neg},
    {"min|max.INT|u16x2|s16x2", lift_min_max},
    {"min|max.relu.s32|s16x2", lift_min_max},
    {"sad.INT", lift_sad},
    {"dp4a.INT32.INT32", lift_dot_product},
    {"dp2a.lo|hi.INT32.INT32", lift_dot_product},
});

}  // namespace

Forms integer_forms() { return kForms; }

}  // namespace lockstep::lift
