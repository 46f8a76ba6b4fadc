#include "compiler/simd/prepare/canonical.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "base/error.h"
#include "compiler/ir/passes.h"
#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/prepare/bit_counts.h"
#include "compiler/simd/prepare/short_vectors.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

void unify_exits(Function& kernel) {
  replace_calls(kernel, Primitive::Exit, [](auto&, auto&) { return nullptr; });
  BasicBlock* exit = BasicBlock::Create(kernel.getContext(), "exit", &kernel);
  for (BasicBlock& block : kernel) {
    if (&block != exit && isa<ReturnInst, UnreachableInst>(block.getTerminator())) {
      ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(exit));
    }
  }
  ReturnInst::Create(kernel.getContext(), exit);
}

/// Rebuilds as integers the pointers that LLVM has merged with a phi or a select, or given an offset.
class PointerUnwrapper {
 public:
  Value* integer(Value* pointer) {
    if (Value* known = integers_.lookup(pointer)) return known;
    Type* i64 = Type::getInt64Ty(pointer->getContext());
    if (isa<ConstantPointerNull, UndefValue>(pointer)) return ConstantInt::get(i64, 0);
    IRBuilder<> builder(pointer->getContext());
    if (auto* instruction = dyn_cast<Instruction>(pointer)) builder.SetInsertPoint(instruction);
    auto* user = cast<User>(pointer);
    switch (Operator::getOpcode(pointer)) {
      case Instruction::IntToPtr: return integers_[pointer] = builder.CreateZExt(user->getOperand(0), i64);
      case Instruction::Freeze: return integer(user->getOperand(0));
      case Instruction::Select: {
        Value* chosen = integer(user->getOperand(1));
        Value* other = integer(user->getOperand(2));
        return integers_[pointer] = builder.CreateSelect(user->getOperand(0), chosen, other);
      }
      case Instruction::PHI: {
        auto* phi = cast<PHINode>(pointer);
        PHINode* merged = builder.CreatePHI(i64, phi->getNumIncomingValues());
        integers_[pointer] = merged;
        for (Use& input : phi->incoming_values()) merged->addIncoming(integer(input), phi->getIncomingBlock(input));
        return merged;
      }
      default: fail(Blame::Bug, "a pointer comes from `{}`", Instruction::getOpcodeName(Operator::getOpcode(pointer)));
    }
  }

 private:
  DenseMap<Value*, Value*> integers_;
};

/// The low half of an address, without the extension that the pointer's size asked for.
Value* as_offset(IRBuilder<>& builder, Value* address) {
  auto* extension = dyn_cast<ZExtInst>(address);
  return builder.CreateZExtOrTrunc(extension ? extension->getOperand(0) : address, builder.getInt32Ty());
}

void localize_pointers(Function& kernel) {
  PointerUnwrapper unwrapper;
  for (Instruction& instruction : instructions(kernel)) {
    const auto access = access_of(instruction);
    if (!access) continue;
    IRBuilder<> builder(&instruction);
    Value* address = unwrapper.integer(access->pointer->get());
    if (abi::uses_offsets(access->space())) address = as_offset(builder, address);
    access->pointer->set(builder.Insert(new IntToPtrInst(address, access->pointer->get()->getType())));
  }
}

/// LLVM likes to form `{result, overflow}` pairs, which have no lanes.
void split_overflow_pairs(Function& kernel) {
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    auto* field = dyn_cast<ExtractValueInst>(&instruction);
    auto* pair = field ? dyn_cast<WithOverflowInst>(field->getAggregateOperand()) : nullptr;
    if (!pair) continue;
    IRBuilder<> builder(field);
    Value* result = builder.CreateBinOp(pair->getBinaryOp(), pair->getLHS(), pair->getRHS());
    if (field->getIndices()[0] == 1) {
      const auto wide = [&](Value* value) {
        return builder.CreateIntCast(value, value->getType()->getExtendedType(), pair->isSigned());
      };
      Value* exact = builder.CreateBinOp(pair->getBinaryOp(), wide(pair->getLHS()), wide(pair->getRHS()));
      result = builder.CreateICmpNE(exact, wide(result));
    }
    field->replaceAllUsesWith(result);
  }
}

/// LLVM makes `max(row, column) < n` of a guard for both, but only each index alone has a pattern.
void split_bounds(Function& kernel) {
  SmallVector<ICmpInst*> work;
  for (Instruction& instruction : instructions(kernel)) {
    if (auto* compare = dyn_cast<ICmpInst>(&instruction); compare && compare->isRelational()) work.push_back(compare);
  }
  while (!work.empty()) {
    ICmpInst* compare = work.pop_back_val();
    for (Use& side : compare->operands()) {
      auto* extreme = dyn_cast<MinMaxIntrinsic>(side);
      if (!extreme || extreme->isSigned() != compare->isSigned() || !all_of(extreme->users(), IsaPred<ICmpInst>))
        continue;
      IRBuilder<> builder(compare);
      SmallVector<Value*, 2> parts;
      for (Value* operand : extreme->args()) {
        work.push_back(builder.Insert(cast<ICmpInst>(compare->clone())));
        work.back()->setOperand(side.getOperandNo(), operand);
        work.back()->setSameSign(false);
        parts.push_back(work.back());
      }
      const auto order = side.getOperandNo() == 0 ? compare->getPredicate() : compare->getSwappedPredicate();
      const bool either_suffices = CmpInst::getStrictPredicate(order) == extreme->getPredicate();
      compare->replaceAllUsesWith(either_suffices ? builder.CreateOr(parts) : builder.CreateAnd(parts));
      compare->eraseFromParent();
      break;
    }
  }
}

void strip_assumptions(Function& kernel) {
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    for (Use& operand : instruction.operands()) {
      if (isa<UndefValue>(operand) && !operand->getType()->isVectorTy()) {
        operand.set(Constant::getNullValue(operand->getType()));
      }
    }
    auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
    if (disjoint && disjoint->isDisjoint()) {
      ReplaceInstWithInst(disjoint, BinaryOperator::CreateAdd(disjoint->getOperand(0), disjoint->getOperand(1)));
    } else if (isa<AssumeInst>(instruction)) {
      instruction.eraseFromParent();
    } else if (!ir::primitive_of(&instruction)) {
      instruction.dropPoisonGeneratingAnnotations();
    }
  }
}

bool is_irreducible(Function& kernel) {
  const DominatorTree dominators(kernel);
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(kernel, back_edges);
  return any_of(back_edges, [&](const auto& edge) { return !dominators.dominates(edge.second, edge.first); });
}

/// What leaves a loop varies if lanes leave at different trips, which is needless for a value that all trips share.
void hoist_invariant_results(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (BasicBlock& block : kernel) {
    for (Instruction& instruction : make_early_inc_range(block)) {
      const auto leaves = [&](const Loop* loop) {
        return any_of(instruction.users(), [&](const User* user) { return !loop->contains(cast<Instruction>(user)); });
      };
      bool changed = false;
      const Loop* loop = loops.getLoopFor(&block);
      while (loop && leaves(loop) && loop->makeLoopInvariant(&instruction, changed)) loop = loop->getParentLoop();
    }
  }
}

}  // namespace

void simplify(Function& kernel) {
  unify_exits(kernel);
  ir::run_passes(kernel, "sroa,early-cse,simplifycfg");
  localize_pointers(kernel);
}

void canonicalize_loops(Function& kernel) {
  // LLVM 22's fix-irreducible loses a phi's input where it redirects only one of a branch's two edges.
  if (is_irreducible(kernel)) ir::run_passes(kernel, "break-crit-edges,fix-irreducible");
  ir::run_passes(kernel, "loop-simplify");
  {
    DominatorTree dominators(kernel);
    const LoopInfo loops(dominators);
    for (Loop* loop : loops.getLoopsInPreorder()) {
      BasicBlock* latch = loop->getLoopLatch();
      if (latch->getSingleSuccessor() && latch != loop->getHeader()) {
        if (latch->size() > 1) latch->splitBasicBlock(latch->getTerminator(), "latch");
      } else {
        SplitBlockPredecessors(loop->getHeader(), {latch}, ".latch");
      }
    }
  }
  ir::run_passes(kernel, "lcssa");
}

void canonicalize(Function& kernel) {
  ir::run_passes(kernel, "instcombine<no-verify-fixpoint>,early-cse,simplifycfg,lower-switch");
  unify_exits(kernel);
  scalarize_vectors(kernel);
  split_overflow_pairs(kernel);
  split_bounds(kernel);
  fold_bit_counts(kernel);
  localize_pointers(kernel);
  ir::run_passes(kernel, "adce");
  EliminateUnreachableBlocks(kernel);
  for (const Primitive primitive : {Primitive::Barrier, Primitive::BarrierArrive}) {
    for (CallInst* barrier : calls_of(kernel, primitive)) barrier->getParent()->splitBasicBlock(barrier->getNextNode());
  }
  ir::run_passes(kernel, "loop-simplify");
  hoist_invariant_results(kernel);
  canonicalize_loops(kernel);
  strip_assumptions(kernel);
}

}  // namespace lockstep::simd
