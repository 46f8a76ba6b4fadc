#include "compiler/simd/widen/division.h"

#include <llvm/ADT/SetVector.h>

namespace lockstep::simd {
namespace {

using namespace llvm;

/// CPUs have no vector integer division. A double holds any 32-bit quotient well enough to truncate it exactly.
Value* divide_as_doubles(GangBuilder& builder, Instruction& division, Value* dividend, Value* divisor) {
  const unsigned opcode = division.getOpcode();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Type* reals =
      builder.vector_of(division.getType()->getIntegerBitWidth() <= 16 ? builder.getFloatTy() : builder.getDoubleTy());
  const auto real = [&](Value* value) {
    return builder.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                              value->getType()->getWithNewType(reals->getScalarType()));
  };
  Value* exact = nullptr;
  if (divisor->getType()->isVectorTy()) {
    exact = builder.CreateFDiv(real(dividend), real(divisor));
  } else {
    // With half a unit more, the quotient lies further from a whole number than the product's error.
    Value* inverse = builder.CreateFDiv(ConstantFP::get(reals->getScalarType(), 1), real(divisor));
    Value* half = ConstantFP::get(reals, 0.5);
    if (is_signed) half = builder.CreateCopySign(half, real(dividend));
    exact = builder.CreateFMul(builder.CreateFAdd(real(dividend), half), builder.splat(inverse));
    divisor = builder.splat(divisor);
  }
  Value* quotient = builder.CreateFreeze(
      builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, exact, dividend->getType()));
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

/// As when a thread's number is taken apart into coordinates.
bool comes_from_coordinates(Value* dividend, const LaneValues& values) {
  constexpr size_t kMostValues = 24;
  SmallSetVector<Value*, kMostValues> parts;
  parts.insert(dividend);
  for (size_t next = 0; next < parts.size(); ++next) {
    if (!values.shape(parts[next]).is_varying()) continue;
    auto* part = cast<Instruction>(parts[next]);
    if (parts.size() > kMostValues || !part->getType()->isIntegerTy() || part->getOpcode() == Instruction::Xor ||
        !isa<BinaryOperator, CastInst, SelectInst, PHINode, FreezeInst>(part)) {
      return false;
    }
    parts.insert_range(drop_begin(part->operands(), isa<SelectInst>(part)));
  }
  return true;
}

/// Lanes whose dividends are close share a quotient, or have the next one. A scalar division then serves them all.
Value* divide_neighbours(Widener& widener, Instruction& division, function_ref<Value*()> otherwise) {
  // Below this, twice a divisor fits, and signed and unsigned division agree.
  constexpr uint32_t kLimit = 1U << 30;
  GangBuilder& builder = widener.builder;
  LaneValues& values = widener.values;
  Value* dividend = division.getOperand(0);
  Value* divisor = values.scalar(division.getOperand(1));
  const auto layout = widener.layouts.of(dividend);
  const auto groups = layout ? layout->groups() : decltype(layout->groups())();
  const bool is_known = groups.size() == 1 && layout->span(groups.front()) < kLimit;
  Value* vector = builder.CreateFreeze(values.vector(dividend));
  Value* low = is_known ? values.lane(dividend, builder.getInt32(groups.front().lowest))
                        : builder.CreateExtractElement(vector, builder.first_lane(widener.mask));
  Value* quotient = builder.CreateUDiv(low, divisor);
  Value* floor = builder.CreateMul(quotient, divisor);
  Value* rests = builder.CreateSub(vector, builder.splat(floor));

  Value* are_close = builder.CreateICmpULT(
      builder.CreateOr(builder.CreateAdd(floor, divisor), builder.CreateOr(low, divisor)), builder.getInt32(kLimit));
  if (is_known) {
    are_close = builder.CreateAnd({are_close, widener.layouts.holds(*layout, builder, values),
                                   builder.CreateICmpUGE(divisor, builder.getInt32(layout->span(groups.front())))});
  } else {
    Value* far = builder.to_mask(builder.CreateICmpUGE(rests, builder.splat(builder.CreateShl(divisor, 1))));
    are_close = builder.CreateAnd(are_close, builder.CreateIsNull(builder.CreateAnd(far, widener.mask)));
  }
  const auto close = [&] {
    Value* divisors = builder.splat(divisor);
    if (division.getOpcode() == Instruction::URem || division.getOpcode() == Instruction::SRem)
      return builder.CreateBinaryIntrinsic(Intrinsic::umin, rests, builder.CreateSub(rests, divisors));
    return builder.CreateSub(builder.splat(quotient),
                             builder.CreateSExt(builder.CreateICmpSGE(rests, divisors), rests->getType()));
  };
  return builder.choose(are_close, GangBuilder::Odds::Even, close, otherwise);
}

}  // namespace

Value* widen_division(Widener& widener, Instruction& division) {
  GangBuilder& builder = widener.builder;
  LaneValues& values = widener.values;
  Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
  const unsigned bits = division.getType()->getIntegerBitWidth();
  if (bits <= 32) {
    const auto as_doubles = [&] {
      return divide_as_doubles(builder, division, values.vector(dividend), values.scalar_or_vector(divisor));
    };
    // Fewer doubles than this cost no more than the test.
    const bool repays = builder.width() >= 2 * builder.unit().lanes();
    const bool may_be_close = bits == 32 && repays && values.shape(divisor).is_uniform() && !isa<Constant>(divisor) &&
                              builder.options().enabled(Optimization::RunTimeTests) &&
                              comes_from_coordinates(dividend, values);
    return may_be_close ? divide_neighbours(widener, division, as_doubles) : as_doubles();
  }
  const GangBuilder::Scratch dividends(builder, values.vector(dividend));
  const GangBuilder::Scratch divisors(builder, values.scalar_or_vector(divisor));
  builder.for_each_lane(widener.mask, [&](Value* lane) {
    dividends.set(lane, values.apply(division, {dividends.get(lane), divisors.get(lane)}));
  });
  return dividends.vector();
}

}  // namespace lockstep::simd
