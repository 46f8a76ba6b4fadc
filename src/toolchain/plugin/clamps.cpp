#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {

using namespace llvm;
using namespace PatternMatch;

void saturate_clamps(Function& function) {
  // The library's fmin and fmax, whose constant may stand on either side in a build that is not optimised.
  const auto with = [](Value* value, Intrinsic::ID id, auto constant) -> Value* {
    const auto* call = dyn_cast<IntrinsicInst>(value);
    if (!call || call->getIntrinsicID() != id) return nullptr;
    if (match(call->getArgOperand(1), constant)) return call->getArgOperand(0);
    return match(call->getArgOperand(0), constant) ? call->getArgOperand(1) : nullptr;
  };
  for (Instruction& clamp : make_early_inc_range(instructions(function))) {
    Value* capped = with(&clamp, Intrinsic::maximumnum, m_PosZeroFP());
    if (!capped) continue;
    Value* value = with(capped, Intrinsic::minimumnum, m_FPOne());
    if (!value && !match(capped, m_OrdFMin(m_Value(value), m_FPOne()))) continue;
    IRBuilder<> builder(&clamp);
    Value* raised = builder.CreateMaximumNum(value, ConstantFP::getZero(clamp.getType()));
    clamp.replaceAllUsesWith(builder.CreateMinimumNum(raised, ConstantFP::get(clamp.getType(), 1)));
    clamp.eraseFromParent();
  }
}

}  // namespace lockstep::plugin
