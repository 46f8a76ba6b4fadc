#include "compiler/simd/analysis/liveness.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace lockstep::simd {

using namespace llvm;

BlockSet live_in_blocks(const Instruction& value) {
  SmallVector<const BasicBlock*> work;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    work.push_back(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  BlockSet live;
  while (!work.empty()) {
    const BasicBlock* block = work.pop_back_val();
    if (block != value.getParent() && live.insert(block).second) append_range(work, predecessors(block));
  }
  return live;
}

}  // namespace lockstep::simd
