#include "compiler/simd/optimize/inductions.h"

#include "compiler/simd/widen/layout.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

struct Induction {
  PHINode* variable;
  const Loop* loop;
  SmallVector<Value*, 2> steps;
};

/// The uniform values that are added to the variable on its way round the loop, if that is all that happens to it.
std::optional<Induction> as_induction(PHINode& variable, const Loop& loop, const Divergence& divergence) {
  Induction induction{&variable, &loop, {}};
  Value* value = variable.getIncomingValueForBlock(loop.getLoopLatch());
  while (value != &variable) {
    auto* sum = dyn_cast<BinaryOperator>(value);
    if (!sum || sum->getOpcode() != Instruction::Add) return std::nullopt;
    const unsigned step = divergence.shape(sum->getOperand(0)).is_uniform() ? 0 : 1;
    if (!divergence.shape(sum->getOperand(step)).is_uniform()) return std::nullopt;
    induction.steps.push_back(sum->getOperand(step));
    value = sum->getOperand(1 - step);
  }
  return induction;
}

void split(const Induction& induction) {
  PHINode* variable = induction.variable;
  BasicBlock* preheader = induction.loop->getLoopPreheader();
  BasicBlock* latch = induction.loop->getLoopLatch();
  IRBuilder<> builder(variable);
  PHINode* count = builder.CreatePHI(variable->getType(), 2);
  builder.SetInsertPoint(latch->getTerminator());
  Value* next = count;
  for (Value* step : induction.steps) next = builder.CreateAdd(next, step);
  count->addIncoming(Constant::getNullValue(count->getType()), preheader);
  count->addIncoming(next, latch);
  builder.SetInsertPoint(variable->getParent()->getFirstInsertionPt());
  variable->replaceAllUsesWith(builder.CreateAdd(variable->getIncomingValueForBlock(preheader), count));
  variable->eraseFromParent();
}

}  // namespace

bool split_inductions(const Divergence& divergence, const Options& options) {
  Layouts layouts(divergence, options);
  std::vector<Induction> inductions;
  for (const Loop* loop : divergence.order().loops().getLoopsInPreorder()) {
    for (PHINode& variable : loop->getHeader()->phis()) {
      if (!divergence.shape(&variable).is_varying()) continue;
      if (!layouts.of(variable.getIncomingValueForBlock(loop->getLoopPreheader()))) continue;
      if (auto induction = as_induction(variable, *loop, divergence)) inductions.push_back(std::move(*induction));
    }
  }
  for (const Induction& induction : inductions) split(induction);
  return !inductions.empty();
}

}  // namespace lockstep::simd
