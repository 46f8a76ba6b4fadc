#include "compiler/simd/widen/division.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

bool is_logic(const Instruction& instruction) {
  return instruction.getType()->isIntegerTy(1) && (instruction.isBitwiseLogicOp() || isa<SelectInst>(instruction));
}

Value* logic_on_masks(Widener& widener, Instruction& instruction) {
  SmallVector<Value*, 3> masks;
  for (Value* operand : instruction.operands()) masks.push_back(widener.values.mask(operand));
  if (isa<SelectInst>(instruction)) return widener.builder.blend(masks[0], masks[1], masks[2]);
  return widener.values.apply(instruction, masks);
}

bool only_steers(const Value& condition, unsigned depth = 4) {
  return all_of(condition.users(), [&](const User* user) {
    return isa<BranchInst>(user) || (depth > 0 && is_logic(*cast<Instruction>(user)) && only_steers(*user, depth - 1));
  });
}

/// A bounds guard is nearly always the same for a whole gang, which its two extreme lanes show.
Value* compare_extremes(Widener& widener, ICmpInst& comparison) {
  GangBuilder& builder = widener.builder;
  LaneValues& values = widener.values;
  if (!builder.options().enabled(Optimization::ScalarCompares) || !only_steers(comparison)) return nullptr;
  const unsigned side = values.shape(comparison.getOperand(0)).is_uniform() ? 1 : 0;
  Value* index = comparison.getOperand(side);
  Value* bound = comparison.getOperand(1 - side);
  const auto layout = widener.layouts.of(index);
  if (!layout || !values.shape(bound).is_uniform() || layout->groups().size() != 1) return nullptr;
  const unsigned bits = index->getType()->getIntegerBitWidth();
  const Layout::Group group = layout->groups().front();
  if (bits < 32 || layout->span(group) > INT32_MAX) return nullptr;

  const auto predicate = side == 0 ? comparison.getPredicate() : comparison.getSwappedPredicate();
  Value* span = ConstantInt::get(index->getType(), layout->span(group));
  Value* low = values.lane(index, builder.getInt32(group.lowest));
  Value* high = builder.CreateAdd(low, span);
  Value* limit = values.scalar(bound);
  const Shape shape = values.shape(index);
  Value* valid = widener.layouts.holds(*layout, builder, values);
  const auto by_lane = [&] {
    return builder.to_mask(builder.CreateICmp(predicate, values.recompute(index), builder.splat(limit)));
  };
  const auto all = [&]() -> Value* { return builder.all_lanes(); };
  const auto none = [&]() -> Value* { return builder.mask_of(0); };
  using enum GangBuilder::Odds;
  if (comparison.isEquality()) {
    Value* outside = builder.CreateAnd(builder.CreateICmpUGT(builder.CreateSub(limit, low), span), valid);
    return builder.choose(outside, Even, [&] { return predicate == ICmpInst::ICMP_NE ? all() : none(); }, by_lane);
  }
  if (shape.is_varying() || !shape.never_wraps(comparison.isSigned())) {
    valid = builder.CreateAnd(
        builder.CreateICmp(comparison.isSigned() ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE, low, high), valid);
  }
  const bool low_passes_first = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  Value* all_pass = builder.CreateAnd(builder.CreateICmp(predicate, low_passes_first ? high : low, limit), valid);
  return builder.choose(all_pass, Even, all, [&] {
    Value* some_pass = builder.CreateICmp(predicate, low_passes_first ? low : high, limit);
    return builder.choose(builder.CreateAnd(builder.CreateNot(some_pass), valid), Likely, none, by_lane);
  });
}

}  // namespace

void widen_arithmetic(Widener& widener, Instruction& instruction) {
  LaneValues& values = widener.values;
  SmallVector<Value*, 3> operands;
  if (const Shape shape = values.shape(&instruction); !shape.is_varying()) {
    if (shape.is_constant()) return;
    for (Value* operand : inputs(instruction)) operands.push_back(values.scalar(operand));
    return values.set(&instruction, values.apply(instruction, operands));
  }
  if (instruction.isIntDivRem()) {
    const auto* divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (!divisor || divisor->isZero() || divisor->isMinusOne())
      return values.set_vector(&instruction, widen_division(widener, instruction));
  }
  if (auto* comparison = dyn_cast<ICmpInst>(&instruction)) {
    if (Value* mask = compare_extremes(widener, *comparison)) return values.set(comparison, mask);
  }
  const auto is_only_a_mask = [&](Value* operand) {
    return values.shape(operand).is_varying() && !values.has_flags(operand);
  };
  if (is_logic(instruction) && (any_of(instruction.operands(), is_only_a_mask) || only_steers(instruction))) {
    return values.set(&instruction, logic_on_masks(widener, instruction));
  }
  for (Value* operand : inputs(instruction)) operands.push_back(values.vector(operand));
  if (isa<SelectInst>(instruction)) operands.front() = values.scalar_or_vector(instruction.getOperand(0));
  values.set_vector(&instruction, values.apply(instruction, operands));
}

}  // namespace lockstep::simd
