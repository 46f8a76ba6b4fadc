#include "compiler/simd/widen/atomics.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr AtomicOrdering kOrdering = AtomicOrdering::SequentiallyConsistent;

Value* compare_and_swap(IRBuilderBase& builder, Value* pointer, Value* expected, Value* desired) {
  return builder.CreateAtomicCmpXchg(pointer, expected, desired, MaybeAlign(), kOrdering, kOrdering);
}

}  // namespace

SmallVector<Value*, 2> atomic_operands(Instruction& atomic) {
  if (is(&atomic, Primitive::AtomicCas)) return {atomic.getOperand(1), atomic.getOperand(2)};
  return {atomic.getOperand(1)};
}

Value* atomic_result(IRBuilderBase& builder, Instruction& atomic, Value* old, ArrayRef<Value*> operands) {
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    return buildAtomicRMWValue(update->getOperation(), builder, old, operands[0]);
  }
  if (is(&atomic, Primitive::AtomicCas))
    return builder.CreateSelect(builder.CreateICmpEQ(old, operands[0]), operands[1], old);
  return builder.CreateCall(cast<Function>(atomic.getOperand(2)), {old, operands[0]});
}

Value* emit_atomic(IRBuilderBase& builder, Instruction& atomic, Value* pointer, ArrayRef<Value*> operands) {
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    return builder.CreateAtomicRMW(update->getOperation(), pointer, operands[0], MaybeAlign(), kOrdering);
  }
  if (is(&atomic, Primitive::AtomicCas)) {
    return builder.CreateExtractValue(compare_and_swap(builder, pointer, operands[0], operands[1]), 0);
  }
  return swap_until_done(builder, pointer, atomic.getType(),
                         [&](Value* old) { return atomic_result(builder, atomic, old, operands); });
}

Value* swap_until_done(IRBuilderBase& builder, Value* pointer, Type* type, function_ref<Value*(Value*)> update) {
  BasicBlock* before = builder.GetInsertBlock();
  LoadInst* first = builder.CreateLoad(type, pointer);
  first->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock* loop = BasicBlock::Create(builder.getContext(), "retry", before->getParent());
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* old = builder.CreatePHI(type, 2);
  old->addIncoming(first, before);
  Value* outcome = compare_and_swap(builder, pointer, old, update(old));
  old->addIncoming(builder.CreateExtractValue(outcome, 0), builder.GetInsertBlock());
  BasicBlock* after = BasicBlock::Create(builder.getContext(), "", before->getParent());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, loop);
  builder.SetInsertPoint(after);
  return old;
}

}  // namespace lockstep::simd
