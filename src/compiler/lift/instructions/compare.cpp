// Comparisons and selection.
#include "compiler/lift/instructions/compare.h"

#include <array>

#include "compiler/lift/float_math.h"

namespace lockstep::lift {
namespace {

/// The comparison of operands 1 and 2, for each of their elements.
Values compare_elements(Step& step, Type type) {
  const Values a = split(step.read(1, type), element_of(type)), b = split(step.read(2, type), element_of(type));
  const auto prepare = [&](Value value) {
    return widen(step.has("ftz") && is_float(type) && type != Type::F64 ? flush_subnormal(value) : value);
  };
  Values results;
  for (size_t index = 0; index < a.size(); ++index) {
    results.push_back(compare(step, prepare(a[index]), prepare(b[index])));
  }
  return results;
}

/// Applies any `.and`, `.or` or `.xor` with operand 3.
Value combine(Step& step, Value outcome) {
  if (!step.which({"and", "or", "xor"})) return outcome;
  const Value other = step.read(3, Type::Pred);
  return step.has("and") ? outcome & other : step.has("or") ? outcome | other : outcome ^ other;
}

void lift_setp(Step& step) {
  const Values outcomes = compare_elements(step, step.type());
  if (outcomes.size() == 1 && step.operand(0).kind != ptx::OperandKind::Pair) {
    step.write(combine(step, outcomes[0]));
  } else {
    step.write_pair(combine(step, outcomes[0]), combine(step, outcomes.size() == 2 ? outcomes[1] : !outcomes[0]));
  }
}

void lift_set(Step& step) {
  Values results = compare_elements(step, step.type(1));
  const Type bits = integer_type(bits_of(step.type()) / results.size(), false);
  const Format format = format_of(element_of(step.type()));
  const uint64_t truth = is_float(step.type()) ? uint64_t(format.bias()) << format.fraction_bits : ones(64);
  for (Value& result : results) result = select(combine(step, result), step.constant(bits, truth), 0);
  step.write(join(results, step.type()));
}

void lift_selp(Step& step) { step.write(select(step.read(3, Type::Pred), step.read(1), step.read(2))); }

void lift_slct(Step& step) {
  const Value chooser = step.read(3, step.type(1));
  step.write(select((step.has("ftz") ? flush_subnormal(chooser) : chooser) >= 0, step.read(1), step.read(2)));
}

Value classify(const Step& step, Value a) {
  if (step.has("number")) return !is_nan(a);
  if (step.has("notanumber")) return is_nan(a);
  if (step.has("infinite")) return abs(a) == kInfinity;
  if (step.has("finite")) return abs(a) < kInfinity;
  const Value subnormal = (abs(a) < format_of(a.type()).smallest_normal()) & (a != 0);
  return step.has("subnormal") ? subnormal : (abs(a) < kInfinity) & !subnormal;
}

void lift_testp(Step& step) { step.write(classify(step, step.read(1))); }

constexpr auto kForms = std::to_array<Form>({
    {"setp.eq|ne{.BOOL}.BITS", lift_setp},
    {"setp.ORDER{.BOOL}.INT", lift_setp},
    {"setp.UNSIGNED{.BOOL}.u16|u32|u64", lift_setp},
    {"setp.ORDER|UNORDERED{.BOOL}{.ftz}.f32|HALF", lift_setp},
    {"setp.ORDER|UNORDERED{.BOOL}.f64|BRAIN", lift_setp},
    {"set.eq|ne{.BOOL}{.ftz}.INT32|f32|f16|bf16.BITS", lift_set},
    {"set.ORDER{.BOOL}{.ftz}.INT32|f32|f16|bf16.INT", lift_set},
    {"set.UNSIGNED{.BOOL}{.ftz}.INT32|f32|f16|bf16.u16|u32|u64", lift_set},
    {"set.ORDER|UNORDERED{.BOOL}{.ftz}.u16|s16|INT32|f32|f16|bf16.FLOAT", lift_set},
    {"set.ORDER|UNORDERED{.BOOL}{.ftz}.INT32|f16x2.f16x2", lift_set},
    {"set.ORDER|UNORDERED{.BOOL}.INT32|bf16x2.bf16x2", lift_set},
    {"selp.BITS|INT|f32|f64", lift_selp},
    {"slct.BITS|INT|f32|f64.s32", lift_slct},
    {"slct{.ftz}.BITS|INT|f32|f64.f32", lift_slct},
    {"testp.finite|infinite|number|notanumber|normal|subnormal.f32|f64", lift_testp},
});

}  // namespace

Value compare(const Step& step, Value a, Value b) {
  if (step.has("eq")) return a == b;
  if (step.has("ne")) return is_real(a.type()) ? (a < b) | (a > b) : a != b;
  if (step.which({"lt", "lo"})) return a < b;
  if (step.which({"le", "ls"})) return a <= b;
  if (step.which({"gt", "hi"})) return a > b;
  if (step.which({"ge", "hs"})) return a >= b;
  if (step.has("equ")) return !((a < b) | (a > b));
  if (step.has("neu")) return a != b;
  if (step.has("ltu")) return !(a >= b);
  if (step.has("leu")) return !(a > b);
  if (step.has("gtu")) return !(a <= b);
  if (step.has("geu")) return !(a < b);
  const Value unordered = is_nan(a) | is_nan(b);
  return step.has("nan") ? unordered : !unordered;
}

Forms compare_forms() { return kForms; }

}  // namespace lockstep::lift
