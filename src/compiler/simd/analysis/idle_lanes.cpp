#include "compiler/simd/analysis/idle_lanes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <set>

namespace lockstep::simd {
namespace {

using namespace llvm;
using namespace PatternMatch;
using Test = function_ref<bool(Instruction&)>;

/// Each takes a walk over the kernel.
constexpr unsigned kMostPartings = 16;

class IdleLanes {
 public:
  IdleLanes(const Divergence& divergence, BasicBlock* running, Test target, Test stop)
      : divergence_(divergence), order_(divergence.order()), running_(running), target_(target), stop_(stop) {}

  /// Goes back from the running block for as long as lanes are apart.
  bool may_reach() const {
    SetVector<BasicBlock*> apart;
    apart.insert(running_);
    unsigned partings = 0;
    for (size_t index = 0; index < apart.size(); ++index) {
      BasicBlock* block = apart[index];
      if (divergence_.waiting(block).empty()) continue;
      for (BasicBlock* from : predecessors(block)) {
        auto& branch = *cast<BranchInst>(from->getTerminator());
        if (branch.isConditional() && match(branch.getCondition(), m_One()) && branch.getSuccessor(0) != block)
          continue;
        apart.insert(from);
        if (!divergence_.is_divergent(from) || has_one_lane(from)) continue;
        if (++partings > kMostPartings || walk(branch, /*holds=*/branch.getSuccessor(0) != block)) return true;
      }
    }
    return false;
  }

 private:
  /// At most one lane of a gang finds that the condition has that value.
  bool singles_out(Value* condition, bool holds, unsigned depth = 4) const {
    Value *left = nullptr, *right = nullptr;
    if (depth == 0) return false;
    if (match(condition, m_Not(m_Value(left)))) return singles_out(left, !holds, depth - 1);
    if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
      return singles_out(left, holds, depth - 1) || singles_out(right, holds, depth - 1);
    if (!match(condition, m_SpecificICmp(holds ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, m_Value(left), m_Value(right))))
      return false;
    const Shape one = divergence_.shape(left), other = divergence_.shape(right);
    if (one.is_varying() || other.is_varying()) return false;
    const uint64_t mask = maskTrailingOnes<uint64_t>(std::min(one.base().getBitWidth(), 64U));
    std::set<uint64_t> differences;
    for (unsigned lane = 0; lane < divergence_.width(); ++lane)
      differences.insert((static_cast<uint64_t>(one.offset(lane)) - other.offset(lane)) & mask);
    return differences.size() == divergence_.width();
  }

  bool has_one_lane(BasicBlock* block) const {
    const DominatorTree& dominators = order_.dominators();
    for (const DomTreeNode* node = dominators[block]->getIDom(); node; node = node->getIDom()) {
      BasicBlock* before = node->getBlock();
      // Outside its loop, the lanes of several trips come together.
      const Loop* loop = order_.loops().getLoopFor(before);
      if (!divergence_.is_divergent(before) || (loop && !loop->contains(block))) continue;
      const auto* branch = cast<BranchInst>(before->getTerminator());
      for (const unsigned side : {0, 1}) {
        if (dominators.dominates(BasicBlockEdge(before, branch->getSuccessor(side)), block) &&
            singles_out(branch->getCondition(), side == 0))
          return true;
      }
    }
    return false;
  }

  /// Where lanes do part on `a && b` or `a || b`, and all have the same `b`, they part on `a`.
  Instruction* deciding_part(Value* condition) const {
    Value *left = nullptr, *right = nullptr;
    if (match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
      if (divergence_.shape(left).is_uniform()) std::swap(left, right);
      if (divergence_.shape(right).is_uniform() && !divergence_.shape(left).is_uniform()) return deciding_part(left);
    }
    return cast<Instruction>(condition);
  }

  /// Follows a lane for which the branch's condition had that value. All that it does before it waits is done.
  bool walk(BranchInst& parting, bool holds) const {
    enum State : unsigned { kKnowsCondition = 1, kHasWaited = 2 };
    const Instruction* condition = deciding_part(parting.getCondition());
    SetVector<std::pair<BasicBlock*, unsigned>> places;
    places.insert({parting.getSuccessor(!holds), kKnowsCondition});
    for (size_t index = 0; index < places.size(); ++index) {
      auto [block, state] = places[index];
      if (order_.loops().isLoopHeader(block) && order_.loops().getLoopFor(block)->contains(condition))
        state &= ~kKnowsCondition;
      if (binary_search(divergence_.waiting(running_), order_.position(block))) state |= kHasWaited;
      if (state & kHasWaited) {
        const auto first = find_if(*block, [&](Instruction& each) { return target_(each) || stop_(each); });
        if (first != block->end() && target_(*first)) return true;
        if (first != block->end()) continue;
      }
      const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
      std::optional<bool> taken;
      if (branch && branch->isConditional()) {
        if (state & kKnowsCondition)
          taken = isImpliedCondition(condition, branch->getCondition(), block->getDataLayout(), holds);
        if (const auto* known = dyn_cast<ConstantInt>(branch->getCondition())) taken = known->isOne();
      }
      for (const auto& [side, next] : enumerate(successors(block))) {
        if (!taken || *taken == (side == 0)) places.insert({next, state});
      }
    }
    return false;
  }

  const Divergence& divergence_;
  const BlockOrder& order_;
  BasicBlock* running_;
  Test target_, stop_;
};

}  // namespace

bool idle_lanes_may_reach(const Divergence& divergence, BasicBlock* running, Test target, Test stop) {
  return IdleLanes(divergence, running, target, stop).may_reach();
}

}  // namespace lockstep::simd
