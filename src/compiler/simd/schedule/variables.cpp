#include "compiler/simd/schedule/variables.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/ir/passes.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr size_t kManyBlocks = 256;

/// Few blocks lie between the loads and the stores that they read.
bool is_short_lived(ArrayRef<Instruction*> accesses) {
  SmallPtrSet<const BasicBlock*, 16> seen;
  SmallVector<const BasicBlock*> work;
  for (const Instruction* access : accesses) {
    if (isa<StoreInst>(access)) {
      seen.insert(access->getParent());
    } else {
      append_range(work, predecessors(access->getParent()));
    }
  }
  while (!work.empty() && seen.size() < kManyBlocks) {
    const BasicBlock* block = work.pop_back_val();
    if (seen.insert(block).second) append_range(work, predecessors(block));
  }
  return work.empty();
}

/// Each takes time in proportion to its life.
void promote_short_lived(Function& function) {
  const SmallVector<Instruction*> variables(
      make_pointer_range(make_filter_range(function.getEntryBlock(), IsaPred<AllocaInst>)));
  for (Instruction* variable : variables) {
    if (!isAllocaPromotable(cast<AllocaInst>(variable)) || !all_of(variable->users(), IsaPred<LoadInst, StoreInst>))
      continue;
    SmallVector<Instruction*> accesses;
    for (User* user : make_early_inc_range(variable->users())) {
      if (isa<LoadInst>(user) && user->use_empty()) {
        cast<Instruction>(user)->eraseFromParent();
      } else {
        accesses.push_back(cast<Instruction>(user));
      }
    }
    if (!is_short_lived(accesses)) continue;
    if (any_of(accesses, IsaPred<LoadInst>)) {
      SSAUpdater updater;
      LoadAndStorePromoter(accesses, updater).run(accesses);
    } else {
      for (Instruction* store : accesses) store->eraseFromParent();
    }
    variable->eraseFromParent();
  }
}

/// A variable that is cleared on some ways round a loop, and untouched on the others, becomes a cycle of phis that only
/// ever holds that constant. It would take up a slot in each frame.
void fold_constant_phis(Function& function) {
  DenseMap<PHINode*, Constant*> constants;
  SmallVector<PHINode*> work;
  // Null stands for more than one value.
  const auto offer = [&](PHINode* phi, Constant* constant) {
    const auto [entry, added] = constants.try_emplace(phi, constant);
    if (added || (entry->second != constant && std::exchange(entry->second, nullptr))) work.push_back(phi);
  };
  for (BasicBlock& block : function) {
    for (PHINode& phi : block.phis()) {
      for (Value* input : phi.incoming_values()) {
        if (!isa<PHINode>(input)) offer(&phi, dyn_cast<Constant>(input));
      }
    }
  }
  while (!work.empty()) {
    PHINode* phi = work.pop_back_val();
    for (User* user : phi->users()) {
      if (auto* next = dyn_cast<PHINode>(user)) offer(next, constants.lookup(phi));
    }
  }
  for (BasicBlock& block : function) {
    for (PHINode& phi : make_early_inc_range(block.phis())) {
      Constant* constant = constants.lookup(&phi);
      if (!constant) continue;
      phi.replaceAllUsesWith(constant);
      phi.eraseFromParent();
    }
  }
}

}  // namespace

void promote_variables(Function& function) {
  if (function.size() >= kManyBlocks) promote_short_lived(function);
  ir::run_passes(function, "mem2reg");
  fold_constant_phis(function);
}

}  // namespace lockstep::simd
