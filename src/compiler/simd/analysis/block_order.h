#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace lockstep::simd {

/// A function's reachable blocks in the order that reconverges lanes: each comes after all that lead to it, other than
/// by a back edge, and what a loop contains or a block dominates stays together.
class BlockOrder {
 public:
  explicit BlockOrder(llvm::Function& function);

  const std::vector<llvm::BasicBlock*>& blocks() const { return blocks_; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.at(block); }
  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }

  /// An earlier block of the same loop through which just the same threads pass on each trip, if one is near.
  const llvm::BasicBlock* equivalent(const llvm::BasicBlock* block) const;

 private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
};

}  // namespace lockstep::simd
