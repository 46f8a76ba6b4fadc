#include "compiler/simd/optimize/rare_work.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr size_t kMaxChain = 16;

bool is_slow(const Instruction* instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(instruction);
  return instruction->getOpcode() == Instruction::FDiv || (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt);
}

/// The arithmetic in the select's block that only leads to that operand, each instruction before its inputs.
SmallVector<Instruction*> chain_to(SelectInst& select, unsigned operand) {
  SmallVector<Instruction*> chain;
  const auto add = [&](Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction && instruction->hasOneUse() && instruction->getParent() == select.getParent() &&
        instruction->getType()->isFloatingPointTy() && isa<BinaryOperator, UnaryOperator, IntrinsicInst>(instruction)) {
      chain.push_back(instruction);
    }
  };
  add(select.getOperand(operand));
  for (size_t i = 0; i < chain.size() && i < kMaxChain; ++i) {
    for (Value* input : chain[i]->operands()) add(input);
  }
  return chain;
}

void guard(SelectInst& select, unsigned operand) {
  const SmallVector<Instruction*> chain = chain_to(select, operand);
  BasicBlock* head = select.getParent();
  IRBuilder<> builder(&select);
  Value* takes = select.getCondition();
  if (operand == 2) {
    const auto* comparison = dyn_cast<CmpInst>(takes);
    takes = comparison ? builder.CreateCmp(comparison->getInversePredicate(), comparison->getOperand(0),
                                           comparison->getOperand(1))
                       : builder.CreateNot(takes);
  }
  Value* lanes = ir::call(builder, Primitive::Ballot, {builder.getInt32(UINT32_MAX), takes});
  Instruction* rare_end = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(lanes), &select, /*Unreachable=*/false);
  for (Instruction* instruction : reverse(chain)) instruction->moveBefore(rare_end->getIterator());

  Value* usual = select.getOperand(3 - operand);
  builder.SetInsertPoint(rare_end);
  Value* mixed = builder.CreateSelect(takes, select.getOperand(operand), usual);
  builder.SetInsertPoint(&select);
  PHINode* result = builder.CreatePHI(select.getType(), 2);
  result->addIncoming(usual, head);
  result->addIncoming(mixed, rare_end->getParent());
  select.replaceAllUsesWith(result);
  select.eraseFromParent();
}

}  // namespace

bool skip_rare_work(const Divergence& divergence, const Options& options) {
  if (!options.enabled(Optimization::SkipRare)) return false;
  SmallVector<std::pair<SelectInst*, unsigned>> chosen;
  for (BasicBlock* block : divergence.order().blocks()) {
    for (Instruction& instruction : *block) {
      auto* select = dyn_cast<SelectInst>(&instruction);
      if (!select || !divergence.shape(select->getCondition()).is_varying()) continue;
      const bool first = any_of(chain_to(*select, 1), is_slow);
      if (first != any_of(chain_to(*select, 2), is_slow)) chosen.emplace_back(select, first ? 1 : 2);
    }
  }
  // From the end, so that each split moves few instructions and leaves the chains before it in one block.
  for (auto [select, operand] : reverse(chosen)) guard(*select, operand);
  return !chosen.empty();
}

}  // namespace lockstep::simd
