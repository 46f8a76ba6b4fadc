#include "compiler/simd/widen/lane_values.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "base/error.h"

namespace lockstep::simd {

using namespace llvm;

User::op_range inputs(Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  return call ? call->args() : instruction.operands();
}

Type* LaneValues::stored_type(const Value* value) const {
  if (!shape(value).is_varying()) return value->getType();
  return value->getType()->isIntegerTy(1) ? static_cast<Type*>(builder_.mask_type())
                                          : builder_.vector_of(value->getType());
}

void LaneValues::set(Value* value, Value* stored) { stored_[value] = stored; }

void LaneValues::set_vector(Value* value, Value* vector) {
  if (!value->getType()->isIntegerTy(1)) return set(value, vector);
  flags_[value] = vector;
  set(value, builder_.to_mask(vector));
}

Value* LaneValues::as_stored_by(Value* value, const Value* user) {
  if (!shape(user).is_varying()) return scalar(value);
  return value->getType()->isIntegerTy(1) ? mask(value) : vector(value);
}

Value* LaneValues::scalar(Value* value) const {
  if (!isa<Instruction>(value)) return value;
  const Shape known = shape(value);
  return known.is_constant() ? builder_.getInt(known.constant(0)) : stored_.at(value);
}

Value* LaneValues::vector(Value* value) {
  const Shape known = shape(value);
  if (known.is_uniform()) return builder_.splat(scalar(value));
  if (!known.is_varying()) {
    return builder_.CreateAdd(builder_.splat(scalar(value)),
                              builder_.per_lane(value->getType(), [&](unsigned lane) { return known.offset(lane); }));
  }
  if (!value->getType()->isIntegerTy(1)) return stored_.at(value);
  return has_flags(value) ? flags_.at(value) : builder_.to_flags(stored_.at(value));
}

Value* LaneValues::scalar_or_vector(Value* value) { return shape(value).is_uniform() ? scalar(value) : vector(value); }

Value* LaneValues::mask(Value* value) {
  const Shape known = shape(value);
  if (known.is_varying()) return stored_.at(value);
  uint64_t differing = 0;
  for (unsigned lane = 0; lane < builder_.width(); ++lane) differing |= uint64_t{known.offset(lane) != 0} << lane;
  return builder_.CreateSelect(scalar(value), builder_.CreateXor(builder_.all_lanes(), differing),
                               builder_.mask_of(differing));
}

Value* LaneValues::offset_of_lane(const Shape& shape, Type* type, Value* index) {
  if (auto* known = dyn_cast<ConstantInt>(index))
    return ConstantInt::getSigned(type, shape.offset(known->getZExtValue()));
  const auto in_step = [&](unsigned lane) {
    return static_cast<uint64_t>(shape.offset(lane)) == static_cast<uint64_t>(shape.offset(1)) * lane;
  };
  if (all_of(seq(builder_.width()), in_step)) {
    return builder_.CreateMul(builder_.CreateZExtOrTrunc(index, type), ConstantInt::getSigned(type, shape.offset(1)));
  }
  Constant* offsets = builder_.per_lane(builder_.getInt64Ty(), [&](unsigned lane) { return shape.offset(lane); });
  auto* table = new GlobalVariable(*builder_.function().getParent(), offsets->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, offsets, "offsets");
  table->setAlignment(Align(8));
  return builder_.CreateSExtOrTrunc(
      builder_.CreateLoad(builder_.getInt64Ty(), builder_.CreateGEP(builder_.getInt64Ty(), table, index)), type);
}

Value* LaneValues::rebuild(Value* value, function_ref<Value*(Value*)> leaf, Memo& memo) {
  if (Value* known = memo.lookup(value)) return known;
  if (!shape(value).is_varying()) return memo[value] = leaf(value);
  SmallVector<Value*, 3> operands;
  for (Value* operand : inputs(*cast<Instruction>(value))) operands.push_back(rebuild(operand, leaf, memo));
  return memo[value] = apply(*cast<Instruction>(value), operands);
}

Value* LaneValues::lane(Value* value, Value* index) {
  Memo memo;
  const auto leaf = [&](Value* each) {
    const Shape known = shape(each);
    if (known.is_uniform()) return scalar(each);
    return builder_.CreateAdd(scalar(each), offset_of_lane(known, each->getType(), index));
  };
  return rebuild(value, leaf, memo);
}

Value* LaneValues::recompute(Value* value) {
  Memo memo;
  return rebuild(value, [&](Value* each) { return vector(each); }, memo);
}

Value* LaneValues::apply(Instruction& operation, ArrayRef<Value*> operands) {
  const bool wide = any_of(operands, [](Value* operand) { return operand->getType()->isVectorTy(); });
  Type* type = wide ? builder_.vector_of(operation.getType()) : operation.getType();
  if (auto* binary = dyn_cast<BinaryOperator>(&operation)) {
    return builder_.CreateBinOp(binary->getOpcode(), operands[0], operands[1]);
  }
  if (auto* cast = dyn_cast<CastInst>(&operation)) return builder_.CreateCast(cast->getOpcode(), operands[0], type);
  if (auto* compare = dyn_cast<CmpInst>(&operation)) {
    return builder_.CreateCmp(compare->getPredicate(), operands[0], operands[1]);
  }
  if (isa<FreezeInst>(operation)) return builder_.CreateFreeze(operands[0]);
  if (isa<SelectInst>(operation)) return builder_.CreateSelect(operands[0], operands[1], operands[2]);
  if (operation.getOpcode() == Instruction::FNeg) return builder_.CreateFNeg(operands[0]);
  auto* intrinsic = dyn_cast<IntrinsicInst>(&operation);
  if (!intrinsic || !isTriviallyVectorizable(intrinsic->getIntrinsicID())) {
    fail(Blame::Bug, "cannot widen `{}`",
         intrinsic ? intrinsic->getCalledFunction()->getName().str() : operation.getOpcodeName());
  }
  const Intrinsic::ID id = intrinsic->getIntrinsicID();
  SmallVector<Value*, 3> arguments(operands);
  for (auto [index, argument] : enumerate(arguments)) {
    if (isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr)) argument = intrinsic->getArgOperand(index);
  }
  // These flags make some inputs poison, and inactive lanes may hold any input.
  if (id == Intrinsic::abs || id == Intrinsic::ctlz || id == Intrinsic::cttz) arguments[1] = builder_.getFalse();
  return builder_.CreateIntrinsic(type, id, arguments);
}

}  // namespace lockstep::simd
