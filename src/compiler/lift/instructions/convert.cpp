// Conversions between integers and floating-point formats.
#include "compiler/lift/instructions/convert.h"

#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "compiler/lift/float_math.h"
#include "compiler/lift/integer_math.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

Value read_source(Step& step) { return step.read(1, step.type(1), Fit::Wider); }

/// The source as a real. Here `.ftz` concerns only f32.
Value read_real(Step& step) {
  const Value source = read_source(step);
  return step.has("ftz") && source.type() == Type::F32 ? flush_subnormal(source) : widen(source);
}

void lift_integer_to_integer(Step& step) {
  const Value a = read_source(step);
  const Type type = step.type();
  step.write((step.has("sat") ? clamp_to_width(a, bits_of(type), is_signed(type)) : a).to(type), Fit::Wider);
}

/// Truncates and saturates. A NaN gives the lowest integer.
Value truncate_to(Type type, Value a) {
  const unsigned magnitude_bits = bits_of(type) - is_signed(type);
  const unsigned precision = format_of(a.type()).fraction_bits + 1;
  const unsigned lost_bits = magnitude_bits > precision ? magnitude_bits - precision : 0;
  const double end = std::ldexp(1.0, magnitude_bits), lowest = is_signed(type) ? -end : 0;
  const double highest = end - std::ldexp(1.0, lost_bits);
  const Value raised = select(a > lowest, a, lowest);
  const Value bounded = select(raised < highest, raised, highest);
  if (bits_of(type) < 32) return bounded.to(Type::S32).to(type);
  return lost_bits == 0 ? bounded.to(type) : replace_if(a >= end, ones(magnitude_bits), bounded.to(type));
}

void lift_float_to_integer(Step& step) {
  const Type type = step.type();
  const Value a = read_real(step);
  const Value whole = truncate_to(type, step.rounding() == Rounding::Zero ? a : round_to_integer(a, step.rounding()));
  const uint64_t for_nan = a.type() == Type::F64 || bits_of(type) == 64 ? uint64_t{1} << (bits_of(type) - 1) : 0;
  step.write(replace_if(is_nan(a), for_nan, whole), Fit::Wider);
}

/// A real that rounds to the type as the integer itself does.
Value integer_as_real(Value a, Type type, Rounding rounding) {
  if (is_real(type) && rounding == Rounding::Nearest) return a.to(type);
  // An integer too long for F32 overflows F16 anyway.
  if (a.bits() <= 16 || type == Type::F16) return a.to(Type::F32);
  if (a.bits() == 32) return a.to(Type::F64);
  const Value high = (a >> 32).to(integer_type(32, is_signed(a.type()))), low = a.to(Type::U32);
  return add(high.to(Type::F64) * 0x1p32, low.to(Type::F64), type == Type::F64 ? rounding : Rounding::Odd);
}

void lift_integer_to_float(Step& step) {
  const Value real = integer_as_real(read_source(step), step.type(), step.rounding());
  step.write(round_to(step.type(), step.has("sat") ? saturate(real) : real, step.rounding()), Fit::Wider);
}

/// A NaN keeps its sign and the top of its payload on the way from F64 to a 16-bit format.
Value shorten_nan(Type type, Value nan) {
  const Format format = format_of(type);
  const Value bits = nan.as(Type::U64);
  const Value sign = (bits >> 48).to(Type::U16) & format.sign_bit();
  const Value payload = (bits >> (52 - format.fraction_bits)).to(Type::U16) & ones(format.fraction_bits);
  return (sign | payload | (format.infinity() | uint64_t{1} << (format.fraction_bits - 1))).as(type);
}

void check_rounding(const Step& step) {
  const Type to = step.type(0), from = step.type(1);
  const bool rounds = step.which({"rn", "rz", "rm", "rp"}).has_value();
  if (bits_of(to) < bits_of(from) && !rounds) fail(Blame::User, "this conversion needs .rn, .rz, .rm or .rp");
  if (to != from && step.which({"rni", "rzi", "rmi", "rpi"})) {
    fail(Blame::User, "rounding to an integer needs two equal types");
  }
}

void lift_float_to_float(Step& step) {
  check_rounding(step);
  const Type type = step.type();
  // The H100 does not flush on the way to f16.
  Value a = type == Type::F16 ? widen(read_source(step)) : read_real(step);
  Rounding rounding = step.rounding();
  if (step.which({"rni", "rzi", "rmi", "rpi"})) a = round_to_integer(a, std::exchange(rounding, Rounding::Nearest));
  if (step.has("sat")) a = saturate(a);
  Value result = round_to(type, a, rounding);
  if (step.has("ftz") && type == Type::F32) {
    result = a.type() == Type::F64 ? flush_underflow(result, round_to(type, a * 2, rounding)) : flush_subnormal(result);
  }
  if (a.type() == Type::F64 && !is_real(type)) result = replace_if(is_nan(a), shorten_nan(type, a), result);
  step.write(result, Fit::Wider);
}

/// Applies `.relu` and `.satfinite`.
Value limit(const Step& step, Value a, double largest) {
  if (step.has("relu")) a = rectify(a);
  return step.has("satfinite") ? clamp_keeping_nan(a, -largest, largest) : a;
}

/// The elements of a packed result, lowest first. With two F32 sources, the first goes to the upper half.
Values read_pair(Step& step) {
  if (step.type(1) == Type::F32) return {step.read(2, Type::F32), step.read(1, Type::F32)};
  Values halves = split(step.read(1, step.type(1)), element_of(step.type(1)));
  for (Value& half : halves) half = widen(half);
  return halves;
}

void lift_to_short(Step& step) {
  const Type element = element_of(step.type());
  Values values = element == step.type() ? Values{read_source(step)} : read_pair(step);
  for (Value& value : values) {
    value = round_to(element, limit(step, value, format_of(element).largest()), step.rounding());
  }
  step.write(join(values, step.type()), Fit::Wider);
}

constexpr unsigned kTf32Padding = 13;

void lift_to_tf32(Step& step) {
  const Value a = limit(step, read_source(step), format_of(Type::TF32).largest());
  const Value bits = a.as(Type::U32);
  const Value kept = step.has("rz") ? bits >> kTf32Padding : round_off_bits(bits, kTf32Padding);
  step.write((replace_if(is_nan(a), ones(31 - kTf32Padding), kept) << kTf32Padding).as(Type::B32));
}

/// This older form works on the bits alone: it truncates a NaN, and `.satfinite` steps down from one.
void lift_to_tf32_ties_away(Step& step) {
  const Value a = read_source(step), bits = a.as(Type::B32);
  const Value rounded = select(is_nan(a), bits, bits + (1U << (kTf32Padding - 1))) & ~ones(kTf32Padding);
  const uint64_t infinity = format_of(Type::F32).infinity();
  const Value not_finite = (rounded & infinity) == infinity;
  step.write(step.has("satfinite") ? select(not_finite, rounded - (1U << kTf32Padding), rounded) : rounded);
}

struct ByteFormat {
  Format format;
  double largest;
};

/// e4m3 has no infinity, and uses its highest exponent for numbers too.
constexpr ByteFormat kE4M3 = {{4, 3}, 448}, kE5M2 = {{5, 2}, 57344};
constexpr uint8_t kByteNan = 0x7f;

/// Rounds an F32 that is in the format's range.
Value to_byte_float(Format format, Value a) {
  const Format single = format_of(Type::F32);
  const unsigned dropped = single.fraction_bits - format.fraction_bits;
  const Value size = abs(a);
  const Value normal =
      round_off_bits(size.as(Type::U32), dropped) - ((single.bias() - format.bias()) << format.fraction_bits);
  // The last place of this sum is the smallest subnormal number.
  const Value subnormal = (size + std::ldexp(format.smallest_normal(), dropped)).as(Type::U32);
  const Value sign = (a.as(Type::U32) >> 24) & format.sign_bit();
  return replace_if(is_nan(a), kByteNan, select(size < format.smallest_normal(), subnormal, normal) | sign)
      .to(Type::U8);
}

void lift_to_fp8(Step& step) {
  const auto& [format, largest] = step.type() == Type::E4M3x2 ? kE4M3 : kE5M2;
  Values values = read_pair(step);
  for (Value& value : values) value = to_byte_float(format, limit(step, value, largest));
  step.write(join(values, step.type()), Fit::Wider);
}

void lift_from_fp8(Step& step) {
  Values values = split(read_source(step), Type::U8);
  for (Value& value : values) {
    value = round_to(Type::F16, limit(step, from_byte_float(step.type(1), value), kInfinity), Rounding::Nearest);
  }
  step.write(join(values, Type::F16x2));
}

void lift_pack(Step& step) {
  const size_t choice = *step.which({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  const unsigned width = 2U << choice / 2;
  const auto field = [&](size_t index) {
    return clamp_to_width(step.read(index, Type::S32), width, choice % 2 == 1) & ones(width);
  };
  const Value pair = field(1) << width | field(2);
  step.write(width == 16 ? pair : pair | step.read(3, Type::S32) << 2 * width);
}

constexpr auto kForms = std::to_array<Form>({
    {"cvt{.sat}.BYTE|INT.BYTE|INT", lift_integer_to_integer},
    {"cvt.WHOLE{.ftz}{.sat}.BYTE|INT.FLOAT", lift_float_to_integer},
    {"cvt.ROUND{.ftz}{.sat}.FLOAT.BYTE|INT", lift_integer_to_float},
    {"cvt{.ROUND|WHOLE}{.ftz}{.sat}.FLOAT.FLOAT", lift_float_to_float},
    {"cvt.rn|rz{.relu}{.satfinite}.HALF|BRAIN.f32", lift_to_short},
    {"cvt.rn|rz{.relu}{.satfinite}.tf32.f32", lift_to_tf32},
    {"cvt.rna{.satfinite}.tf32.f32", lift_to_tf32_ties_away},
    {"cvt.rn.satfinite{.relu}.FP8.f32|f16x2", lift_to_fp8},
    {"cvt.rn{.relu}.f16x2.FP8", lift_from_fp8},
    {"cvt.pack.sat.u16|s16.s32", lift_pack},
    {"cvt.pack.sat.u2|s2|u4|s4|BYTE.s32.b32", lift_pack},
});

}  // namespace

Value from_byte_float(Type pair_type, Value byte) {
  const Value bits = byte.to(Type::U16);
  if (pair_type == Type::E5M2x2) return widen((bits << 8).as(Type::F16));
  const Value magnitude = bits & 0x7f;
  const Value as_half = ((bits & 0x80) << 8 | magnitude << 7).as(Type::F16);
  const int bias_change = format_of(Type::F16).bias() - kE4M3.format.bias();
  return replace_if(magnitude == kByteNan, kNan, widen(as_half) * (1 << bias_change));
}

Forms convert_forms() { return kForms; }

}  // namespace lockstep::lift
