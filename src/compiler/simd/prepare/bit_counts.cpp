#include "compiler/simd/prepare/bit_counts.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace lockstep::simd {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// The word and the count, the two steps that clear a bit, the addition, the test and the branch.
constexpr size_t kLoopSize = 7;

void fold(BasicBlock& loop) {
  Instruction *rest = nullptr, *test = nullptr;
  Value* word = nullptr;
  CmpPredicate predicate;
  BasicBlock *exit = nullptr, *again = nullptr;
  if (!match(loop.getTerminator(), m_Br(m_Instruction(test), exit, again)) ||
      !match(test, m_ICmp(predicate, m_Instruction(rest), m_Zero())) || !ICmpInst::isEquality(predicate) ||
      !match(rest, m_c_And(m_Value(word), m_OneUse(m_Add(m_Deferred(word), m_AllOnes()))))) {
    return;
  }
  if (predicate == ICmpInst::ICMP_NE) std::swap(exit, again);
  const SmallVector<PHINode*> variables(make_pointer_range(loop.phis()));
  if (again != &loop || exit == &loop || !loop.hasNPredecessors(2) || loop.size() != kLoopSize ||
      variables.size() != 2 || !is_contained(variables, word)) {
    return;
  }
  auto* bits = cast<PHINode>(word);
  PHINode* count = variables[variables.front() == bits];
  auto* next = dyn_cast<Instruction>(count->getIncomingValueForBlock(&loop));
  if (bits->getIncomingValueForBlock(&loop) != rest || !bits->hasNUses(2) || !rest->hasNUses(2) || !test->hasOneUse() ||
      !next || next->getParent() != &loop || !match(next, m_Add(m_Specific(count), m_One()))) {
    return;
  }

  // What is left is the last trip.
  const auto start = [&](PHINode* variable) {
    return variable->getIncomingValue(variable->getIncomingBlock(0) == &loop);
  };
  IRBuilder<> builder(&*loop.getFirstInsertionPt());
  Value* earlier_trips =
      builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.CreateUnaryIntrinsic(Intrinsic::ctpop, start(bits)),
                                    ConstantInt::get(bits->getType(), 1));
  count->replaceAllUsesWith(
      builder.CreateAdd(start(count), builder.CreateZExtOrTrunc(earlier_trips, count->getType())));
  loop.removePredecessor(&loop, /*KeepOneInputPHIs=*/true);
  builder.SetInsertPoint(loop.getTerminator());
  builder.CreateBr(exit);
  loop.back().eraseFromParent();
}

}  // namespace

void fold_bit_counts(Function& kernel) {
  for (BasicBlock& block : kernel) fold(block);
}

}  // namespace lockstep::simd
