#include "compiler/simd/prepare/early_arrivals.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kMostBlocks = 8;

/// The lanes that take one side of a branch.
struct Side {
  BranchInst* branch = nullptr;
  unsigned index = 0;

  BasicBlock* target() const { return branch->getSuccessor(index); }
  Value* is_taken(IRBuilderBase& builder) const {
    return index == 0 ? branch->getCondition() : builder.CreateNot(branch->getCondition());
  }
};

struct Arrival {
  Side idle;
  Instruction* atomic;
  /// Without a branch, all lanes arrive.
  Side guard;
};

Instruction* first_effect(BasicBlock* block) {
  const auto found =
      find_if(*block, [](Instruction& each) { return each.mayReadOrWriteMemory() && !isa<FenceInst>(each); });
  return found == block->end() ? nullptr : &*found;
}

bool is_arrival(Instruction* effect) {
  return effect && is_atomic(*effect) && access_of(*effect)->space() == abi::Space::Shared;
}

/// Where both sides come together again, if neither does anything on the way.
BasicBlock* quiet_join(const BranchInst& branch) {
  const auto after = [](BasicBlock* arm) {
    return arm->getSinglePredecessor() && !first_effect(arm) && arm->getSingleSuccessor() ? arm->getSingleSuccessor()
                                                                                          : arm;
  };
  BasicBlock* join = after(branch.getSuccessor(0));
  return join == after(branch.getSuccessor(1)) ? join : nullptr;
}

std::optional<Arrival> next_arrival(Side idle, const LoopInfo& loops) {
  const Loop* loop = loops.getLoopFor(idle.branch->getParent());
  const auto is_in_trip = [&](BasicBlock* block) {
    return loops.getLoopFor(block) == loop && !loops.isLoopHeader(block);
  };
  BasicBlock* block = idle.target();
  for (unsigned step = 0; step < kMostBlocks && block && is_in_trip(block); ++step) {
    if (Instruction* effect = first_effect(block))
      return is_arrival(effect) ? std::optional(Arrival{idle, effect, {}}) : std::nullopt;
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch) break;
    for (unsigned index = 0; index < 2 && branch->isConditional(); ++index) {
      BasicBlock* arm = branch->getSuccessor(index);
      if (arm->getSinglePredecessor() && is_in_trip(arm) && is_arrival(first_effect(arm)))
        return Arrival{idle, first_effect(arm), {branch, index}};
    }
    block = branch->isConditional() ? quiet_join(*branch) : branch->getSuccessor(0);
  }
  return std::nullopt;
}

bool is_known_at_branch(const Arrival& arrival, const DominatorTree& dominators) {
  SmallVector<Value*> inputs(drop_begin(arrival.atomic->operand_values()));
  inputs.push_back(access_of(*arrival.atomic)->address());
  if (arrival.guard.branch) inputs.push_back(arrival.guard.branch->getCondition());
  return dominators.dominates(arrival.idle.branch, arrival.atomic) &&
         all_of(inputs, [&](Value* input) { return dominators.dominates(input, arrival.idle.branch); });
}

/// Puts a copy of the atomic before that instruction, for the lanes with the condition. The others get `otherwise`.
Value* copy_if(const Arrival& arrival, Value* condition, Instruction* before, Value* otherwise) {
  BasicBlock* head = before->getParent();
  IRBuilder<> builder(SplitBlockAndInsertIfThen(condition, before, /*Unreachable=*/false));
  builder.SetCurrentDebugLocation(arrival.atomic->getDebugLoc());
  builder.CreateFence(AtomicOrdering::Release, SyncScope::SingleThread);
  Value* pointer =
      builder.Insert(new IntToPtrInst(access_of(*arrival.atomic)->address(), arrival.atomic->getOperand(0)->getType()));
  Instruction* copy = builder.Insert(arrival.atomic->clone());
  copy->setOperand(0, pointer);
  PHINode* result = PHINode::Create(copy->getType(), 2, "", before->getParent()->begin());
  result->addIncoming(copy, copy->getParent());
  result->addIncoming(otherwise, head);
  return result;
}

void move(const Arrival& arrival) {
  IRBuilder<> builder(arrival.idle.branch);
  Value* arrives = arrival.idle.is_taken(builder);
  if (arrival.guard.branch) arrives = builder.CreateAnd(arrives, arrival.guard.is_taken(builder));
  Value* early = copy_if(arrival, arrives, arrival.idle.branch, Constant::getNullValue(arrival.atomic->getType()));
  builder.SetInsertPoint(arrival.atomic);
  Value* has_polled = Side{arrival.idle.branch, 1 - arrival.idle.index}.is_taken(builder);
  arrival.atomic->replaceAllUsesWith(copy_if(arrival, has_polled, arrival.atomic, early));
  arrival.atomic->eraseFromParent();
}

}  // namespace

bool let_idle_lanes_arrive_first(Function& kernel, const Divergence& divergence) {
  const DominatorTree& dominators = divergence.order().dominators();
  const std::vector<CallInst*> polls = calls_of(kernel, Primitive::Yield);
  SmallVector<Arrival> arrivals;
  for (BasicBlock* block : divergence.order().blocks()) {
    for (unsigned index = 0; index < 2 && !polls.empty() && divergence.is_divergent(block); ++index) {
      auto* branch = cast<BranchInst>(block->getTerminator());
      const BasicBlockEdge busy(block, branch->getSuccessor(1 - index));
      const auto arrival = next_arrival({branch, index}, divergence.order().loops());
      if (arrival && is_known_at_branch(*arrival, dominators) &&
          any_of(polls, [&](CallInst* poll) { return dominators.dominates(busy, poll->getParent()); }) &&
          none_of(arrivals,
                  [&](const Arrival& other) { return other.atomic == arrival->atomic || other.idle.branch == branch; }))
        arrivals.push_back(*arrival);
    }
  }
  for (const Arrival& arrival : arrivals) move(arrival);
  return !arrivals.empty();
}

}  // namespace lockstep::simd
