#include "compiler/simd/optimize/choices.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/widen/layout.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kMaxDepth = 8;
/// Each takes time to compile.
constexpr size_t kMaxAlternatives = 96;
constexpr unsigned kLanesPerGroup = 8;

struct Plan {
  LoadInst* load;
  Instruction* choice = nullptr;
  /// What must be computed again for each alternative.
  SmallPtrSet<Value*, 8> steps;
};

SmallVector<Value*> alternatives(Instruction& choice) {
  return SmallVector<Value*>(drop_begin(inputs(choice), isa<SelectInst>(choice)));
}

bool keeps_distances(const Instruction& step) {
  const unsigned opcode = step.getOpcode();
  if (opcode == Instruction::Shl || opcode == Instruction::Mul) return isa<Constant>(step.getOperand(1));
  return opcode == Instruction::Add || opcode == Instruction::Sub || isa<SExtInst, ZExtInst, TruncInst>(step);
}

class Planner {
 public:
  Planner(const Divergence& divergence, const Options& options)
      : divergence_(divergence), layouts_(divergence, options) {}

  std::optional<Plan> plan_for(LoadInst& load) {
    const Access access = *access_of(load);
    splits_clamps_ = access.space() == abi::Space::Shared;
    Plan plan = {.load = &load};
    if (!load.isSimple() || access.type->isVectorTy() || !trace(access.address(), plan, 0) || !plan.choice)
      return std::nullopt;
    if (isa<PHINode>(plan.choice) && !can_move_up(plan)) return std::nullopt;
    return plan;
  }

 private:
  bool is_regular(Value* value) {
    const auto layout = layouts_.of(value);
    return layout && layout->groups().size() <= std::max(divergence_.width() / kLanesPerGroup, 1U) &&
           !(splits_clamps_ && any_of(layout->assumptions, IsaPred<MinMaxIntrinsic>));
  }

  /// Returns whether all that is irregular in the value comes from one choice.
  bool trace(Value* value, Plan& plan, unsigned depth) {
    if (value == plan.choice || is_regular(value)) return true;
    auto* step = dyn_cast<Instruction>(value);
    if (!step || depth == kMaxDepth) return false;
    if (isa<SelectInst, PHINode>(step) || (splits_clamps_ && isa<MinMaxIntrinsic>(step))) {
      return !std::exchange(plan.choice, step) &&
             all_of(alternatives(*step), [&](Value* each) { return is_regular(each); });
    }
    plan.steps.insert(step);
    return keeps_distances(*step) &&
           all_of(step->operands(), [&](Value* each) { return trace(each, plan, depth + 1); });
  }

  bool can_move_up(Plan& plan) const {
    BasicBlock* join = plan.load->getParent();
    const BlockOrder& order = divergence_.order();
    const auto is_beside = [&](BasicBlock* from) {
      return order.loops().getLoopFor(from) == order.loops().getLoopFor(join);
    };
    if (plan.choice->getParent() != join || !all_of(predecessors(join), is_beside)) return false;
    const auto writes = [](const Instruction& each) { return each.mayWriteToMemory(); };
    const unsigned fork = order.position(order.dominators()[join]->getIDom()->getBlock());
    for (unsigned position : seq(fork + 1, order.position(join))) {
      if (any_of(*order.blocks()[position], writes)) return false;
    }
    return std::none_of(join->begin(), plan.load->getIterator(), writes) &&
           add_steps_in(join, access_of(*plan.load)->address(), plan, 0);
  }

  static bool add_steps_in(BasicBlock* block, Value* value, Plan& plan, unsigned depth) {
    auto* step = dyn_cast<Instruction>(value);
    if (!step || step->getParent() != block || isa<PHINode>(step)) return true;
    plan.steps.insert(step);
    return depth < kMaxDepth && isa<BinaryOperator, CastInst>(step) &&
           all_of(step->operands(), [&](Value* each) { return add_steps_in(block, each, plan, depth + 1); });
  }

  const Divergence& divergence_;
  Layouts layouts_;
  bool splits_clamps_ = false;
};

Value* copy_steps(IRBuilder<>& builder, const Plan& plan, Value* value, function_ref<Value*(Value*)> choose) {
  if (!plan.steps.contains(value)) return choose(value);
  Instruction* copy = cast<Instruction>(value)->clone();
  for (Use& operand : copy->operands()) operand.set(copy_steps(builder, plan, operand, choose));
  return builder.Insert(copy);
}

/// Replaces the load, at the start of `join`, by a copy on each way there. `choose` gives a value on one way.
void load_on_each_way(const Plan& plan, BasicBlock* join, function_ref<Value*(Value*, BasicBlock*)> choose) {
  LoadInst* load = plan.load;
  PHINode* loaded = PHINode::Create(load->getType(), 2, "", join->begin());
  for (BasicBlock* from : predecessors(join)) {
    IRBuilder<> builder(from->getTerminator());
    builder.SetCurrentDebugLocation(load->getDebugLoc());
    Value* address =
        copy_steps(builder, plan, access_of(*load)->address(), [&](Value* value) { return choose(value, from); });
    Instruction* copy = load->clone();
    copy->setOperand(LoadInst::getPointerOperandIndex(),
                     builder.Insert(new IntToPtrInst(address, load->getPointerOperandType())));
    loaded->addIncoming(builder.Insert(copy), from);
  }
  load->replaceAllUsesWith(loaded);
}

void split_phi(const Plan& plan) {
  BasicBlock* join = plan.load->getParent();
  for (BasicBlock* from : SmallVector<BasicBlock*>(predecessors(join))) {
    if (!from->getSingleSuccessor()) SplitBlockPredecessors(join, {from}, "");
  }
  load_on_each_way(plan, join, [&](Value* value, BasicBlock* from) { return value->DoPHITranslation(join, from); });
}

void split_select(const Plan& plan) {
  const SmallVector<Value*> sides = alternatives(*plan.choice);
  const auto* clamp = dyn_cast<MinMaxIntrinsic>(plan.choice);
  Value* takes_first = clamp ? IRBuilder<>(plan.load).CreateICmp(ICmpInst::getNonStrictPredicate(clamp->getPredicate()),
                                                                 sides[0], sides[1])
                             : plan.choice->getOperand(0);
  Instruction *first = nullptr, *second = nullptr;
  SplitBlockAndInsertIfThenElse(takes_first, plan.load->getIterator(), &first, &second);
  load_on_each_way(plan, plan.load->getParent(), [&](Value* value, BasicBlock* from) {
    return value == plan.choice ? sides[from != first->getParent()] : value;
  });
}

}  // namespace

bool split_choices(const Divergence& divergence, const Options& options) {
  if (!options.enabled(Optimization::SplitChoices)) return false;
  Planner planner(divergence, options);
  std::vector<Plan> plans;
  size_t count = 0;
  for (BasicBlock* block : divergence.order().blocks()) {
    for (Instruction& instruction : *block) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      auto plan = load && access_of(*load) ? planner.plan_for(*load) : std::nullopt;
      if (plan && (count += alternatives(*plan->choice).size()) <= kMaxAlternatives) plans.push_back(std::move(*plan));
    }
  }
  // These go first, while their loads are still in their phis' blocks.
  for (const Plan& plan : plans) {
    if (isa<PHINode>(plan.choice)) split_phi(plan);
  }
  SmallVector<WeakTrackingVH> loads;
  for (const Plan& plan : plans) {
    if (!isa<PHINode>(plan.choice)) split_select(plan);
    loads.emplace_back(plan.load);
  }
  RecursivelyDeleteTriviallyDeadInstructions(loads);
  return !plans.empty();
}

}  // namespace lockstep::simd
