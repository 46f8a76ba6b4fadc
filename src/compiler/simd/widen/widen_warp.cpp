// Warp operations where all the lanes that take part are active together.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/simd/widen/permute.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

Value* shuffle(Widener& widener, CallInst& call) {
  GangBuilder& builder = widener.builder;
  Value* value = widener.values.vector(call.getArgOperand(1));
  value = builder.blend(widener.mask, value, Constant::getNullValue(value->getType()));
  const Shape source = widener.values.shape(call.getArgOperand(2));
  if (source.is_constant() && !source.is_uniform()) {
    return builder.pick(value, builder.width(), [&](unsigned lane) {
      return static_cast<int>(source.constant(lane).getZExtValue() % builder.width());
    });
  }
  Value* lanes = builder.CreateAnd(widener.values.scalar_or_vector(call.getArgOperand(2)), builder.width() - 1);
  if (source.is_uniform()) return builder.CreateExtractElement(value, lanes);
  if (builder.unit().can_permute()) {
    const unsigned count = builder.unit().lanes();
    const auto part = [&](Value* whole, unsigned first) {
      return builder.pick(whole, count, [&](unsigned i) { return static_cast<int>(first + i); });
    };
    SmallVector<Value*> table, results;
    for (unsigned first = 0; first < builder.width(); first += count) table.push_back(part(value, first));
    for (unsigned first = 0; first < builder.width(); first += count)
      results.push_back(permute(builder, table, part(lanes, first)));
    return concatenateVectors(builder, results);
  }
  const GangBuilder::Scratch values(builder, value);
  const GangBuilder::Scratch results(builder, lanes);
  builder.for_each_lane(widener.mask, [&](Value* lane) { results.set(lane, values.get(results.get(lane))); });
  return results.vector();
}

/// The lanes of `mask` that each lane names, as a scalar if all name the same.
Value* among_members(Widener& widener, CallInst& call, Value* mask) {
  Value* members = widener.values.scalar_or_vector(call.getArgOperand(0));
  if (members->getType()->isVectorTy() && !mask->getType()->isVectorTy()) mask = widener.builder.splat(mask);
  if (mask->getType()->isVectorTy() && !members->getType()->isVectorTy()) members = widener.builder.splat(members);
  return widener.builder.CreateAnd(mask, members);
}

Value* match(Widener& widener, CallInst& call) {
  GangBuilder& builder = widener.builder;
  Value* vector = widener.values.vector(call.getArgOperand(1));
  const GangBuilder::Scratch values(builder, vector);
  const GangBuilder::Scratch results(builder, builder.getInt32Ty());
  builder.for_each_lane(widener.mask, [&](Value* lane) {
    Value* equal = builder.to_mask(builder.CreateICmpEQ(vector, builder.splat(values.get(lane))));
    results.set(lane, builder.CreateAnd(equal, widener.mask));
  });
  return among_members(widener, call, results.vector());
}

Value* reduce_lanes(GangBuilder& builder, abi::Reduction reduction, Value* vector, Value* mask) {
  const auto over = [&](Intrinsic::ID id, uint32_t identity) {
    return builder.CreateUnaryIntrinsic(id, builder.blend(mask, vector, builder.splat(builder.getInt32(identity))));
  };
  switch (reduction) {
    case abi::Reduction::Add: return over(Intrinsic::vector_reduce_add, 0);
    case abi::Reduction::MinSigned: return over(Intrinsic::vector_reduce_smin, INT32_MAX);
    case abi::Reduction::MinUnsigned: return over(Intrinsic::vector_reduce_umin, UINT32_MAX);
    case abi::Reduction::MaxSigned: return over(Intrinsic::vector_reduce_smax, INT32_MIN);
    case abi::Reduction::MaxUnsigned: return over(Intrinsic::vector_reduce_umax, 0);
    case abi::Reduction::And: return over(Intrinsic::vector_reduce_and, UINT32_MAX);
    case abi::Reduction::Or: return over(Intrinsic::vector_reduce_or, 0);
    case abi::Reduction::Xor: break;
  }
  return over(Intrinsic::vector_reduce_xor, 0);
}

Value* reduce(Widener& widener, CallInst& call) {
  GangBuilder& builder = widener.builder;
  const auto reduction = ir::constant_argument<abi::Reduction>(call, 2);
  Value* vector = widener.values.vector(call.getArgOperand(1));
  Value* members = among_members(widener, call, widener.mask);
  if (!members->getType()->isVectorTy()) return reduce_lanes(builder, reduction, vector, members);
  const GangBuilder::Scratch results(builder, members);
  builder.for_each_lane(widener.mask, [&](Value* lane) {
    results.set(lane, reduce_lanes(builder, reduction, vector, results.get(lane)));
  });
  return results.vector();
}

}  // namespace

void widen_warp_sync(Widener& widener, CallInst& call) {
  LaneValues& values = widener.values;
  switch (*ir::primitive_of(&call)) {
    case Primitive::Shuffle: return values.set(&call, shuffle(widener, call));
    case Primitive::Match: return values.set(&call, match(widener, call));
    case Primitive::Reduce: return values.set(&call, reduce(widener, call));
    case Primitive::Ballot: {
      Value* votes = widener.builder.CreateAnd(values.mask(call.getArgOperand(1)), widener.mask);
      // Only skip_rare_work has a wider gang vote, and it asks only whether any lane did.
      if (!votes->getType()->isIntegerTy(32)) {
        votes = widener.builder.CreateZExt(widener.builder.CreateIsNotNull(votes), call.getType());
      }
      return values.set(&call, among_members(widener, call, votes));
    }
    default: return;
  }
}

}  // namespace lockstep::simd
