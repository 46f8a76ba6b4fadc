#include "compiler/simd/analysis/lock_free.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

Value* without_bitcasts(Value* value) {
  while (auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

class Prover {
 public:
  explicit Prover(const Loop& loop) : loop_(loop) {
    for (BasicBlock* block : loop.blocks()) {
      for (Instruction& instruction : *block) {
        if (access_of(instruction)) accesses_.push_back(&instruction);
      }
    }
  }

  /// Takes in a condition that has this value whenever a thread goes round again.
  void given(Value* condition, bool holds) {
    using namespace PatternMatch;
    Value* left = nullptr;
    Value* right = nullptr;
    if (match(condition, m_Not(m_Value(left)))) return given(left, !holds);
    if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      given(left, holds);
      return given(right, holds);
    }
    const auto* comparison = dyn_cast<CmpInst>(condition);
    if (!comparison) return;
    const CmpInst::Predicate predicate = holds ? comparison->getPredicate() : comparison->getInversePredicate();
    for (const unsigned side : {0, 1}) {
      Value* value = comparison->getOperand(side);
      if (predicate == CmpInst::ICMP_NE || predicate == CmpInst::FCMP_UNE || predicate == CmpInst::FCMP_ONE) {
        find_retry(without_bitcasts(value), without_bitcasts(comparison->getOperand(1 - side)));
      } else if (CmpInst::isIntPredicate(predicate) && ICmpInst::isRelational(predicate)) {
        find_tickets(value, /*rising=*/(ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate)) == (side == 0));
      }
    }
  }

  SmallPtrSet<const Instruction*, 4> proven;

 private:
  void find_retry(Value* found, Value* other) {
    if (!is(found, Primitive::AtomicCas)) return;
    auto* swap = cast<CallInst>(found);
    const auto* expected = dyn_cast<PHINode>(without_bitcasts(swap->getArgOperand(1)));
    if (expected == other && expected->getParent() == loop_.getHeader() &&
        without_bitcasts(expected->getIncomingValueForBlock(loop_.getLoopLatch())) == swap) {
      proven.insert(swap);
    }
  }

  /// Goes back from the compared value through what keeps the order of numbers.
  void find_tickets(Value* compared, bool rising) {
    SetVector<Value*> sources;
    sources.insert(compared);
    for (size_t next = 0; next < sources.size(); ++next) {
      auto* source = dyn_cast<Instruction>(sources[next]);
      if (!source || !loop_.contains(source)) continue;
      const unsigned opcode = source->getOpcode();
      if (isa<PHINode, ZExtInst, SExtInst, TruncInst>(source) || opcode == Instruction::Add ||
          opcode == Instruction::Mul) {
        sources.insert_range(source->operand_values());
      } else if (isa<SelectInst>(source)) {
        sources.insert_range(drop_begin(source->operand_values()));
      } else if (source->isShift()) {
        sources.insert(source->getOperand(0));
      } else if (is(source, Primitive::Shuffle)) {
        sources.insert(source->getOperand(1));
      } else if (isa<LoadInst>(source)) {
        for (Instruction* other : others_at(*source)) {
          if (auto* store = dyn_cast<StoreInst>(other)) sources.insert(store->getValueOperand());
        }
      } else if (is_ticket(*source, rising)) {
        proven.insert(source);
      }
    }
  }

  bool is_ticket(Instruction& instruction, bool rising) const {
    const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
    if (!atomic || atomic->getOperation() != AtomicRMWInst::Add) return false;
    const auto* step = dyn_cast<ConstantInt>(atomic->getValOperand());
    return step && !step->isZero() && step->isNegative() != rising && others_at(instruction).empty();
  }

  /// The loop's other accesses to the same address.
  SmallVector<Instruction*> others_at(Instruction& access) const {
    const Value* address = access_of(access)->address();
    return filter_to_vector(
        accesses_, [&](Instruction* each) { return each != &access && access_of(*each)->address() == address; });
  }

  const Loop& loop_;
  SmallVector<Instruction*> accesses_;
};

}  // namespace

SmallPtrSet<const Instruction*, 4> lock_free_atomics(const Loop& loop, const DominatorTree& dominators) {
  Prover prover(loop);
  for (BasicBlock* block : loop.blocks()) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || branch->isUnconditional()) continue;
    for (const unsigned side : {0, 1}) {
      if (dominators.dominates(BasicBlockEdge(block, branch->getSuccessor(side)), loop.getLoopLatch())) {
        prover.given(branch->getCondition(), side == 0);
      }
    }
  }
  return std::move(prover.proven);
}

}  // namespace lockstep::simd
