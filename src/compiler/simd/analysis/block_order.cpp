#include "compiler/simd/analysis/block_order.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Instructions.h>

namespace lockstep::simd {

using namespace llvm;

BlockOrder::BlockOrder(Function& function) : dominators_(function), loops_(dominators_) {
  // Each block follows its dominator, or the whole of a loop that holds the dominator but not the block.
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> followers;
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> loop_followers;
  SmallVector<BasicBlock*, 1> returns;
  for (BasicBlock* block : post_order(&function)) {
    if (block->isEntryBlock()) continue;
    if (isa<ReturnInst>(block->getTerminator())) {
      returns.push_back(block);
      continue;
    }
    BasicBlock* dominator = dominators_[block]->getIDom()->getBlock();
    const Loop* left = nullptr;
    for (Loop* loop = loops_.getLoopFor(dominator); loop && !loop->contains(block); loop = loop->getParentLoop()) {
      left = loop;
    }
    (left ? loop_followers[left->getHeader()] : followers[dominator]).push_back(block);
  }

  // The lists are in post-order, so the stack gives them back in reverse post-order.
  SmallVector<BasicBlock*> stack(returns.begin(), returns.end());
  stack.push_back(&function.getEntryBlock());
  while (!stack.empty()) {
    BasicBlock* block = stack.pop_back_val();
    positions_[block] = blocks_.size();
    blocks_.push_back(block);
    append_range(stack, loop_followers.lookup(block));
    append_range(stack, followers.lookup(block));
  }
}

const BasicBlock* BlockOrder::equivalent(const BasicBlock* block) const {
  constexpr size_t kMostBetween = 64;
  const Loop* loop = loops_.getLoopFor(block);
  if (loops_.isLoopHeader(block)) return nullptr;
  const DomTreeNode* above = dominators_.getNode(block)->getIDom();
  while (above && loops_.getLoopFor(above->getBlock()) != loop) above = above->getIDom();
  if (!above) return nullptr;
  df_iterator_default_set<const BasicBlock*> seen;
  seen.insert(block);
  for (const BasicBlock* between : depth_first_ext(static_cast<const BasicBlock*>(above->getBlock()), seen)) {
    const bool escapes = succ_empty(between) || (loop && (!loop->contains(between) || between == loop->getLoopLatch()));
    if (escapes || seen.size() > kMostBetween) return nullptr;
  }
  return above->getBlock();
}

}  // namespace lockstep::simd
