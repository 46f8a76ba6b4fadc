#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {

using namespace llvm;

void mark_rolled_loops(Function& function) {
  if (function.isDeclaration()) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    const ICmpInst* test = loop->getLatchCmpInst();
    const auto may_wrap = [&](const Value* compared) {
      const auto* sum = dyn_cast<BinaryOperator>(compared);
      PHINode* counter = nullptr;
      Value *start = nullptr, *step = nullptr;
      return sum && loop->contains(sum) && matchSimpleRecurrence(sum, counter, start, step) &&
             sum->getOpcode() == Instruction::Add && !isa<Constant>(step) && !sum->hasNoSignedWrap();
    };
    if (test && any_of(test->operand_values(), may_wrap)) loop->setLoopAlreadyUnrolled();
  }
}

}  // namespace lockstep::plugin
