#include "compiler/simd/prepare/short_vectors.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

#include "base/error.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kQuadBits = 128;
constexpr unsigned kWordBits = 32;

/// The type in which a vector is loaded and stored.
Type* packed_type(Type* vector) {
  const unsigned bits = vector->getPrimitiveSizeInBits();
  if (bits > kQuadBits || !isPowerOf2_32(bits)) fail(Blame::Gap, "a {}-bit vector access", bits);
  if (bits < kQuadBits) return Type::getIntNTy(vector->getContext(), bits);
  const unsigned field = std::clamp(vector->getScalarSizeInBits(), kWordBits, 2 * kWordBits);
  return FixedVectorType::get(Type::getIntNTy(vector->getContext(), field), kQuadBits / field);
}

unsigned length_of(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

class Scalarizer {
 public:
  void pack(LoadInst& load) {
    IRBuilder<> builder(&load);
    Type* type = packed_type(load.getType());
    if (type == load.getType()) return;
    Value* packed = builder.CreateAlignedLoad(type, load.getPointerOperand(), load.getAlign(), load.isVolatile());
    load.replaceAllUsesWith(builder.CreateBitCast(packed, load.getType()));
    load.eraseFromParent();
  }

  /// Rewrites an instruction that takes a vector and does not give one.
  void rewrite(Instruction& user) {
    IRBuilder<> builder(&user);
    Value* vector = user.getOperand(0);
    if (isa<ExtractElementInst>(user)) {
      user.replaceAllUsesWith(element(vector, cast<ConstantInt>(user.getOperand(1))->getZExtValue()));
    } else if (isa<BitCastInst>(user)) {
      user.replaceAllUsesWith(
          builder.CreateBitCast(bits(builder, vector, 0, user.getType()->getPrimitiveSizeInBits()), user.getType()));
    } else if (Type* type = packed_type(vector->getType()); !type->isVectorTy()) {
      user.setOperand(0, bits(builder, vector, 0, type->getIntegerBitWidth()));
    } else {
      Value* quad = PoisonValue::get(type);
      const unsigned field = type->getScalarSizeInBits();
      for (unsigned i = 0; i < kQuadBits / field; ++i) {
        quad = builder.Insert(
            InsertElementInst::Create(quad, bits(builder, vector, i * field, field), builder.getInt32(i)));
      }
      user.setOperand(0, quad);
    }
  }

 private:
  /// That range of a scalar's or a vector's bits, as an integer.
  Value* bits(IRBuilder<>& builder, Value* value, unsigned first, unsigned count) {
    const unsigned size = value->getType()->getScalarSizeInBits();
    Value* result = nullptr;
    for (unsigned bit = first; bit < first + count; bit += size) {
      Value* piece = value->getType()->isVectorTy() ? element(value, bit / size) : value;
      piece = builder.CreateBitCast(piece, builder.getIntNTy(size));
      if (bit % size != 0) piece = builder.CreateLShr(piece, bit % size);
      piece = builder.CreateZExtOrTrunc(piece, builder.getIntNTy(count));
      result = result ? builder.CreateOr(result, builder.CreateShl(piece, bit - first)) : piece;
    }
    return result;
  }

  Value* element(Value* vector, unsigned index) {
    if (auto* constant = dyn_cast<Constant>(vector)) {
      Constant* part = constant->getAggregateElement(index);
      return isa<UndefValue>(part) ? Constant::getNullValue(part->getType()) : part;
    }
    if (Value* known = elements_.lookup({vector, index})) return known;
    Value* made = make_element(*cast<Instruction>(vector), index);
    return elements_[{vector, index}] = made;
  }

  Value* make_element(Instruction& vector, unsigned index) {
    IRBuilder<> builder(&vector);
    Type* type = vector.getType()->getScalarType();
    if (auto* phi = dyn_cast<PHINode>(&vector)) {
      PHINode* merged = builder.CreatePHI(type, phi->getNumIncomingValues());
      elements_[{phi, index}] = merged;
      for (Use& input : phi->incoming_values())
        merged->addIncoming(element(input, index), phi->getIncomingBlock(input));
      return merged;
    }
    if (isa<LoadInst>(vector)) {
      builder.SetInsertPoint(vector.getNextNode());
      return builder.CreateExtractElement(&vector, index);
    }
    if (isa<InsertElementInst>(vector)) {
      const bool here = cast<ConstantInt>(vector.getOperand(2))->equalsInt(index);
      return here ? vector.getOperand(1) : element(vector.getOperand(0), index);
    }
    if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&vector)) {
      const unsigned source = std::max(shuffle->getMaskValue(index), 0);
      const unsigned length = length_of(shuffle->getOperand(0));
      return element(shuffle->getOperand(source / length), source % length);
    }
    if (isa<BitCastInst>(vector)) {
      const unsigned size = type->getPrimitiveSizeInBits();
      return builder.CreateBitCast(bits(builder, vector.getOperand(0), index * size, size), type);
    }
    if (isa<CallInst>(vector)) fail(Blame::Bug, "a call gives a vector");
    Instruction* scalar = vector.clone();
    scalar->mutateType(type);
    for (Use& operand : scalar->operands()) {
      if (operand->getType()->isVectorTy()) operand.set(element(operand, index));
    }
    return builder.Insert(scalar);
  }

  DenseMap<std::pair<Value*, unsigned>, WeakTrackingVH> elements_;
};

/// LLVM leaves some casts between constant vectors unfolded, and those have no elements to ask for.
void expand_vector_expressions(Function& kernel) {
  SmallVector<Constant*> expressions;
  for (Instruction& instruction : instructions(kernel)) {
    for (Value* operand : instruction.operands()) {
      if (isa<ConstantExpr>(operand) && operand->getType()->isVectorTy())
        expressions.push_back(cast<Constant>(operand));
    }
  }
  convertUsersOfConstantsToInstructions(expressions, &kernel, /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
}

}  // namespace

void scalarize_vectors(Function& kernel) {
  expand_vector_expressions(kernel);
  Scalarizer scalarizer;
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load && load->getType()->isVectorTy()) scalarizer.pack(*load);
  }
  SmallVector<Instruction*> users;
  for (Instruction& instruction : instructions(kernel)) {
    if (isa<ExtractElementInst, BitCastInst, StoreInst>(instruction) &&
        instruction.getOperand(0)->getType()->isVectorTy() && !instruction.getType()->isVectorTy()) {
      users.push_back(&instruction);
    }
  }
  for (Instruction* user : users) scalarizer.rewrite(*user);
}

}  // namespace lockstep::simd
