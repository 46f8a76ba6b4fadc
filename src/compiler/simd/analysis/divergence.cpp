#include "compiler/simd/analysis/divergence.h"

#include <llvm/IR/Instructions.h>

namespace lockstep::simd {

using namespace llvm;

namespace {

/// After this many sweeps a loop's values forget their known bits, which could otherwise go one sweep at a time.
constexpr unsigned kPreciseSweeps = 8;

bool insert(Positions& positions, unsigned position) {
  auto* at = lower_bound(positions, position);
  if (at != positions.end() && *at == position) return false;
  positions.insert(at, position);
  return true;
}

}  // namespace

Divergence::Divergence(Function& kernel, unsigned width, const Options& options)
    : width_(width),
      track_patterns_(options.enabled(Optimization::Patterns)),
      order_(kernel),
      carried_(order_.blocks().size()) {
  while (sweep()) ++sweeps_;
}

Shape Divergence::shape(const Value* value) const {
  return isa<Instruction>(value) ? shapes_.at(value) : uniform_shape(*value);
}

bool Divergence::is_divergent(const BasicBlock* block) const {
  const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  return branch && branch->isConditional() && !shape(branch->getCondition()).is_uniform();
}

bool Divergence::merges(const BasicBlock* from, const BasicBlock* to) const {
  return binary_search(waiting(from), order_.position(to));
}

BasicBlock* Divergence::next(const BasicBlock* block, ArrayRef<BasicBlock*> successors) const {
  unsigned first = waiting(block).empty() ? UINT_MAX : waiting(block).front();
  for (const BasicBlock* successor : successors) first = std::min(first, order_.position(successor));
  return order_.blocks()[first];
}

bool Divergence::sweep() {
  flow_.clear();
  for (const Positions& carried : carried_) flow_.push_back({carried});
  bool changed = false;
  for (BasicBlock* block : order_.blocks()) {
    Flow& flow = flow_[order_.position(block)];
    if (flow.waiting.empty()) flow.may_be_empty = false;
    if (flow.may_be_empty) pass_on(block, {});

    for (Instruction& instruction : *block) {
      if (!instruction.getType()->isVoidTy()) changed |= update(instruction);
    }

    const SmallVector<BasicBlock*, 2> targets(successors(block));
    if (is_divergent(block)) {
      pass_on(block, targets);
      continue;
    }
    for (BasicBlock* target : targets) {
      if (order_.position(target) > order_.position(block)) {
        pass_on(block, target);
      } else {
        for (unsigned position : flow.waiting) changed |= insert(carried_[order_.position(target)], position);
      }
    }
  }
  return changed;
}

void Divergence::pass_on(const BasicBlock* block, ArrayRef<BasicBlock*> successors) {
  const BasicBlock* target = next(block, successors);
  const unsigned position = order_.position(target);
  Flow& flow = flow_[position];
  if (successors.size() != 1 || successors.front() != target) flow.may_be_empty = true;
  for (unsigned other : waiting(block)) {
    if (other != position) insert(flow.waiting, other);
  }
  for (const BasicBlock* successor : successors) {
    if (successor != target) insert(flow.waiting, order_.position(successor));
  }
}

Shape Divergence::shape_of_phi(const PHINode& phi) const {
  std::optional<Shape> joined;
  for (const Use& input : phi.incoming_values()) {
    if (merges(phi.getIncomingBlock(input), phi.getParent())) return Shape::varying();
    // What comes round a loop is not known in the first sweep.
    if (isa<Instruction>(input) && !shapes_.contains(input)) continue;
    joined = joined ? joined->join(shape(input)) : shape(input);
  }
  return *joined;
}

bool Divergence::update(Instruction& instruction) {
  auto* phi = dyn_cast<PHINode>(&instruction);
  Shape inferred = phi ? shape_of_phi(*phi) : infer_shape(instruction, width_, [&](Value* v) { return shape(v); });
  if (!track_patterns_ && !inferred.is_uniform()) inferred = Shape::varying();

  const auto [entry, added] = shapes_.try_emplace(&instruction, inferred);
  if (added) return phi && order_.loops().isLoopHeader(phi->getParent());
  inferred = inferred.join(entry->second);
  if (inferred == entry->second) return false;
  if (phi && order_.loops().isLoopHeader(phi->getParent())) {
    inferred = inferred.with_low_bits(sweeps_ < kPreciseSweeps ? inferred.known_low_bits() : 0);
  }
  entry->second = inferred;
  return true;
}

}  // namespace lockstep::simd
