#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "compiler/settings/options.h"
#include "compiler/simd/analysis/block_order.h"
#include "compiler/simd/analysis/shape.h"

namespace lockstep::simd {

/// Positions in a BlockOrder, ascending.
using Positions = llvm::SmallVector<unsigned, 4>;

/// The shapes of a canonical kernel's values, and where lanes wait when a gang runs its blocks in order. Each depends
/// on the other: lanes part at a branch that is not uniform, and a phi is varying where they come together.
/// This is partial control-flow linearization (Moll and Hack, PLDI 2018).
class Divergence {
 public:
  Divergence(llvm::Function& kernel, unsigned width, const Options& options);

  unsigned width() const { return width_; }
  const BlockOrder& order() const { return order_; }

  Shape shape(const llvm::Value* value) const;
  bool is_divergent(const llvm::BasicBlock* block) const;

  /// The later blocks at which lanes may be waiting while this one runs. With none, all lanes are active.
  const Positions& waiting(const llvm::BasicBlock* block) const { return flow_[order_.position(block)].waiting; }
  /// Lanes may already be at `to` when others go there from `from`.
  bool merges(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;
  /// Its turn may come with no lane in it.
  bool may_be_empty(const llvm::BasicBlock* block) const { return flow_[order_.position(block)].may_be_empty; }
  /// Whose turn it is once the block has sent its lanes to those successors.
  llvm::BasicBlock* next(const llvm::BasicBlock* block, llvm::ArrayRef<llvm::BasicBlock*> successors) const;

 private:
  struct Flow {
    Positions waiting;
    bool may_be_empty = false;
  };

  bool sweep();
  bool update(llvm::Instruction& instruction);
  Shape shape_of_phi(const llvm::PHINode& phi) const;
  void pass_on(const llvm::BasicBlock* block, llvm::ArrayRef<llvm::BasicBlock*> successors);

  unsigned width_;
  bool track_patterns_;
  BlockOrder order_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  std::vector<Flow> flow_;
  /// What each loop's latch passed back to its header in the last sweep.
  std::vector<Positions> carried_;
  unsigned sweeps_ = 0;
};

}  // namespace lockstep::simd
