#include "compiler/simd/schedule/in_step.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/simd/analysis/liveness.h"

namespace lockstep::simd {

using namespace llvm;

std::optional<InstructionSet> prove_in_step(Function& function, const GangLoop& loop,
                                            ArrayRef<Suspension> suspensions) {
  if (any_of(suspensions, [](const Suspension& each) { return each.stop != abi::Stop::Barrier; })) return std::nullopt;
  InstructionSet differing;
  SmallVector<const Instruction*> work;
  const auto add = [&](const Instruction& instruction) {
    if (differing.insert(&instruction).second) work.push_back(&instruction);
  };
  add(*loop.row);
  add(*loop.column);
  for (const Instruction& instruction : instructions(function)) {
    // Another gang may have written there meanwhile.
    if (instruction.mayReadOrWriteMemory() && !instruction.hasMetadata(LLVMContext::MD_invariant_load))
      add(instruction);
  }

  const PostDominatorTree joins(function);
  const auto counts_gangs = [&](const BasicBlock* block) {
    return is_contained(loop.row->blocks(), block) || is_contained(loop.column->blocks(), block);
  };
  BlockSet parted;
  while (!work.empty()) {
    const Instruction* instruction = work.pop_back_val();
    for (const User* user : instruction->users()) add(*cast<Instruction>(user));
    const BasicBlock* from = instruction->getParent();
    if (!instruction->isTerminator() || parted.contains(from) || counts_gangs(from)) continue;
    const BasicBlock* join = joins[from]->getIDom()->getBlock();
    if (!join) return std::nullopt;
    for (const PHINode& phi : join->phis()) add(phi);
    df_iterator_default_set<const BasicBlock*> seen;
    seen.insert(join);
    for (const BasicBlock* side : successors(from)) {
      for (const BasicBlock* block : depth_first_ext(side, seen)) {
        parted.insert(block);
        for (const PHINode& phi : block->phis()) add(phi);
      }
    }
  }
  if (any_of(suspensions, [&](const Suspension& each) { return parted.contains(each.from); })) return std::nullopt;
  return differing;
}

}  // namespace lockstep::simd
