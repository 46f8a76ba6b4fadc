#include "compiler/jit/split_flags.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace lockstep::jit {
namespace {

using namespace llvm;

/// Narrower elements have a register of flags for the whole gang already.
constexpr unsigned kWordBits = 32;

class Splitter {
 public:
  Splitter(Function& entry, unsigned lanes) : builder_(entry.getContext()), lanes_(lanes) {}

  void visit(Instruction& instruction) {
    const auto is_split = [&](Value* operand) { return parts_.contains(operand); };
    const bool compares = isa<CmpInst>(instruction) && is_wide(instruction.getOperand(0)->getType());
    if (!compares && (isa<PHINode>(instruction) || none_of(instruction.operands(), is_split))) return;
    builder_.SetInsertPoint(&instruction);
    if (compares ||
        (instruction.getType()->isIntOrIntVectorTy(1) && isa<BinaryOperator, FreezeInst, SelectInst>(instruction))) {
      // The whole stays for any user that is not split.
      Parts parts = split(instruction);
      parts_[&instruction] = std::move(parts);
      unused_.emplace_back(&instruction);
    } else if (isa<BitCastInst>(instruction) && instruction.getType()->isIntegerTy()) {
      replace(instruction, to_mask(instruction));
    } else if (isa<SelectInst, SExtInst, ZExtInst>(instruction) && is_wide(instruction.getType())) {
      replace(instruction, concatenateVectors(builder_, split(instruction)));
    } else if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
      if (call->getIntrinsicID() == Intrinsic::masked_store) split_store(*call);
      if (call->getIntrinsicID() == Intrinsic::masked_gather) split_gather(*call);
    }
  }

  void finish() {
    for (Instruction* store : stores_) store->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused_);
  }

 private:
  using Parts = SmallVector<Value*, 4>;

  bool is_wide(Type* type) const {
    const auto* vector = dyn_cast<FixedVectorType>(type);
    return vector && vector->getNumElements() > lanes_ && vector->getNumElements() % lanes_ == 0 &&
           vector->getScalarSizeInBits() >= kWordBits;
  }

  unsigned count(const Value* vector) const {
    return cast<FixedVectorType>(vector->getType())->getNumElements() / lanes_;
  }

  Type* part_of(Type* vector) const { return FixedVectorType::get(vector->getScalarType(), lanes_); }

  Value* part(Value* value, unsigned number) {
    if (!value->getType()->isVectorTy()) return value;
    if (const auto known = parts_.find(value); known != parts_.end()) return known->second[number];
    return builder_.CreateShuffleVector(value, createSequentialMask(number * lanes_, lanes_, 0));
  }

  Parts split(Instruction& instruction) {
    Parts parts;
    for (unsigned number : seq(count(&instruction))) {
      Instruction* copy = instruction.clone();
      copy->mutateType(part_of(instruction.getType()));
      for (Use& operand : copy->operands()) operand.set(part(operand, number));
      parts.push_back(builder_.Insert(copy));
    }
    return parts;
  }

  Value* to_mask(Instruction& cast) {
    Value* mask = nullptr;
    for (unsigned number : seq(count(cast.getOperand(0)))) {
      Value* bits = builder_.CreateBitCast(part(cast.getOperand(0), number), builder_.getIntNTy(lanes_));
      bits = builder_.CreateZExt(bits, cast.getType());
      mask = mask ? builder_.CreateOr(mask, builder_.CreateShl(bits, number * lanes_)) : bits;
    }
    return mask;
  }

  void split_store(IntrinsicInst& store) {
    Value* value = store.getArgOperand(0);
    for (unsigned number : seq(count(value))) {
      Value* pointer = builder_.CreateConstGEP1_32(part_of(value->getType()), store.getArgOperand(1), number);
      builder_.CreateMaskedStore(part(value, number), pointer, Align(), part(store.getArgOperand(2), number))
          ->setAAMetadata(store.getAAMetadata());
    }
    unused_.emplace_back(store.getArgOperand(2));
    stores_.push_back(&store);
  }

  void split_gather(IntrinsicInst& gather) {
    auto* pointers = dyn_cast<GetElementPtrInst>(gather.getArgOperand(0));
    if (!pointers) return;
    Parts parts;
    for (auto [number, each] : enumerate(split(*pointers))) {
      cast<Instruction>(each)->moveBefore(gather.getIterator());
      CallInst* loaded =
          builder_.CreateMaskedGather(part_of(gather.getType()), each, Align(), part(gather.getArgOperand(1), number),
                                      part(gather.getArgOperand(2), number));
      loaded->setAAMetadata(gather.getAAMetadata());
      parts.push_back(loaded);
    }
    replace(gather, concatenateVectors(builder_, parts));
  }

  void replace(Instruction& instruction, Value* value) {
    instruction.replaceAllUsesWith(value);
    unused_.emplace_back(&instruction);
  }

  IRBuilder<> builder_;
  unsigned lanes_;
  DenseMap<Value*, Parts> parts_;
  SmallVector<Instruction*> stores_;
  SmallVector<WeakTrackingVH> unused_;
};

}  // namespace

void split_flags(Function& entry, unsigned lanes) {
  Splitter splitter(entry, lanes);
  for (BasicBlock* block : ReversePostOrderTraversal(&entry)) {
    for (Instruction& instruction : *block) splitter.visit(instruction);
  }
  splitter.finish();
}

}  // namespace lockstep::jit
