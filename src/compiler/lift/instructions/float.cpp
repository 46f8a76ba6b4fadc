// Exactly rounded floating-point arithmetic. The 16-bit formats are computed as F32, which is wide enough for the
// second rounding to do no harm.
#include <array>

#include "base/error.h"
#include "compiler/lift/builder.h"
#include "compiler/lift/float_math.h"
#include "compiler/lift/function_lifter.h"
#include "compiler/lift/kernel_lifter.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {
namespace {

using RealOperation = std::function<Value(const Values&)>;

/// Like Step::map_elements, with the sources as reals after any `.ftz`.
void map_reals(Step& step, size_t sources, const RealOperation& operation) {
  step.map_elements(sources, [&](Values in) {
    for (Value& value : in) value = widen(step.has("ftz") ? flush_subnormal(value) : value);
    return operation(in);
  });
}

/// Applies `.sat` and `.relu`, and returns to the instruction's format.
Value finish(const Step& step, Value real) {
  if (step.has("sat")) real = saturate(real);
  if (step.has("relu")) real = rectify(real);
  return round_to(element_of(step.type()), real, Rounding::Nearest);
}

/// For an operation whose result may need rounding where it underflows. It computes that result times a factor.
void map_scalable(Step& step, size_t sources, const std::function<Value(const Values&, double)>& operation) {
  map_reals(step, sources, [&](const Values& in) {
    const Value result = finish(step, operation(in, 1));
    if (!step.has("ftz")) return result;
    return flush_underflow(result, round_to(result.type(), operation(in, 2), Rounding::Nearest));
  });
}

bool cpu_flushes(const Step& step) { return step.function().kernel().cpu_flushes(); }

/// LLVM may drop a sum with 0 or a product with 1, so the CPU is asked to flush their results all the same.
void map_on_flushing_cpu(Step& step, size_t sources, const RealOperation& operation) {
  step.map_elements(sources, [&](const Values& in) {
    const Value result = finish(step, operation(in));
    if (sources != 2) return result;
    Builder& builder = result.builder();
    Value flushed(builder, builder.CreateUnaryIntrinsic(llvm::Intrinsic::canonicalize, result.ir()), result.type());
    flushed.mark_flushed();
    return flushed;
  });
}

void lift_add(Step& step) {
  if (cpu_flushes(step))
    return map_on_flushing_cpu(step, 2,
                               [&](const Values& in) { return step.is("sub") ? in[0] - in[1] : in[0] + in[1]; });
  map_reals(step, 2, [&](const Values& in) {
    const bool subtracts = step.is("sub");
    const Value sum = subtracts && step.rounding() == Rounding::Nearest
                          ? in[0] - in[1]
                          : add(in[0], subtracts ? -in[1] : in[1], step.rounding());
    return step.has("ftz") ? flush_subnormal(finish(step, sum)) : finish(step, sum);
  });
}

void lift_mul(Step& step) {
  if (cpu_flushes(step)) return map_on_flushing_cpu(step, 2, [](const Values& in) { return in[0] * in[1]; });
  map_scalable(step, 2,
               [&](const Values& in, double factor) { return multiply(in[0] * factor, in[1], step.rounding()); });
}

void lift_fma(Step& step) {
  if (cpu_flushes(step)) return map_on_flushing_cpu(step, 3, [](const Values& in) { return fma(in[0], in[1], in[2]); });
  map_scalable(step, 3, [&](const Values& in, double factor) {
    const Value a = in[0] * factor, c = in[2] * factor;
    switch (element_of(step.type())) {
      case Type::F16: return add(a * in[1], c, Rounding::Odd);  // The product is exact.
      case Type::BF16: return multiply_add(a, in[1], c, Rounding::Odd);
      default: return multiply_add(a, in[1], c, step.rounding());
    }
  });
}

void lift_div(Step& step) {
  map_scalable(step, 2,
               [&](const Values& in, double factor) { return divide(in[0] * factor, in[1], step.rounding()); });
}

void lift_rcp(Step& step) {
  map_scalable(step, 1, [&](const Values& in, double factor) {
    return divide(Term(factor).like(in[0]), in[0], step.rounding());
  });
}

void lift_sqrt(Step& step) {
  map_reals(step, 1, [&](const Values& in) { return square_root(in[0], step.rounding()); });
}

void lift_abs_neg(Step& step) {
  map_reals(step, 1, [&](const Values& in) { return finish(step, step.is("abs") ? abs(in[0]) : -in[0]); });
}

void lift_min_max(Step& step) {
  if (step.operand_count() == 4) fail(Blame::Gap, "three sources are not implemented");
  const auto choose = [&](Value a, Value b) {
    if (step.has("NaN")) return step.is("min") ? min_or_nan(a, b) : max_or_nan(a, b);
    return step.is("min") ? min(a, b) : max(a, b);
  };
  map_reals(step, 2, [&](const Values& in) {
    if (!step.has("xorsign")) return finish(step, choose(in[0], in[1]));
    const Value sign = (in[0].as_unsigned() ^ in[1].as_unsigned()).as(in[0].type());
    return finish(step, copysign(choose(abs(in[0]), abs(in[1])), sign));
  });
}

void lift_copysign(Step& step) { step.write(copysign(step.read(2), step.read(1))); }

constexpr auto kForms = std::to_array<Form>({
    {"add|sub{.ROUND}{.ftz}{.sat}.f32", lift_add},
    {"add|sub{.ROUND}.f64", lift_add},
    {"add|sub{.rn}{.ftz}{.sat}.HALF", lift_add},
    {"add|sub{.rn}.BRAIN", lift_add},
    {"mul{.ROUND}{.ftz}{.sat}.f32", lift_mul},
    {"mul{.ROUND}.f64", lift_mul},
    {"mul{.rn}{.ftz}{.sat}.HALF", lift_mul},
    {"mul{.rn}.BRAIN", lift_mul},
    {"fma|mad.ROUND{.ftz}{.sat}.f32", lift_fma},
    {"fma|mad.ROUND.f64", lift_fma},
    {"fma.rn{.ftz}{.sat|relu}.HALF", lift_fma},
    {"fma.rn{.relu}.BRAIN", lift_fma},
    {"div.ROUND{.ftz}.f32", lift_div},
    {"div.ROUND.f64", lift_div},
    {"rcp.ROUND{.ftz}.f32|f64", lift_rcp},
    {"sqrt.ROUND{.ftz}.f32", lift_sqrt},
    {"sqrt.ROUND.f64", lift_sqrt},
    {"abs|neg{.ftz}.f32|HALF", lift_abs_neg},
    {"abs|neg.f64|BRAIN", lift_abs_neg},
    {"min|max{.ftz}{.NaN}.f32|HALF", lift_min_max},
    {"min|max{.ftz}{.NaN}.xorsign.abs.f32|HALF", lift_min_max},
    {"min|max{.NaN}.BRAIN", lift_min_max},
    {"min|max{.NaN}.xorsign.abs.BRAIN", lift_min_max},
    {"min|max.f64", lift_min_max},
    {"copysign.f32|f64", lift_copysign},
});

}  // namespace

Forms float_forms() { return kForms; }

}  // namespace lockstep::lift
