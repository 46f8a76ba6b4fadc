#include "compiler/simd/optimize/deferral.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/optimize/rows.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr size_t kMaxWatched = 8;

bool is_reduction(Instruction& instruction) {
  return (isa<AtomicRMWInst>(instruction) || is(&instruction, Primitive::AtomicUpdate)) && instruction.use_empty() &&
         access_of(instruction)->space() == abi::Space::Global;
}

/// These show that threads signal to one another.
bool signals(const Instruction& instruction) {
  return isa<FenceInst>(instruction) || is_named_barrier(instruction) ||
         (is(&instruction, Primitive::Yield) &&
          ir::constant_argument<abi::Stop>(cast<CallInst>(instruction), 0) == abi::Stop::Poll);
}

/// A load along a row reads ahead of its test.
bool can_watch(Instruction& instruction) {
  auto* load = dyn_cast<LoadInst>(&instruction);
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile() && !(load && row_walk_of(*load));
}

class Planner {
 public:
  Planner(Function& kernel, const BlockOrder& order) : kernel_(kernel), order_(order) {
    for (Instruction& instruction : instructions(kernel)) {
      // The host keeps the order of operations only where they overlap exactly.
      if (is_reduction(instruction) && (reductions_.empty() || instruction.getType() == reductions_.front()->getType()))
        reductions_.push_back(&instruction);
    }
  }

  bool has_reductions() const { return !reductions_.empty(); }

  std::optional<Deferral> plan(bool watches) const {
    const auto looks = [&](Instruction& each) {
      return global_access(each) ? !(watches && can_watch(each))
                                 : is(&each, Primitive::CallService) && !ends_launch(each);
    };
    Deferral plan = {.atomics =
                         unfollowed([&](Instruction& each) { return looks(each) && !is_reduction_of_ours(each); })};
    unsigned depth = 0;
    for (const Instruction* atomic : plan.atomics) depth = std::max(depth, depth_of(*atomic));
    for (Instruction* later : after_atomics(plan.atomics)) {
      if (plan.atomics.contains(later)) continue;
      if (looks(*later)) return std::nullopt;
      if (!global_access(*later)) continue;
      plan.watched.insert(later);
      if (plan.watched.size() > kMaxWatched || depth_of(*later) > depth) return std::nullopt;
    }
    return plan;
  }

 private:
  static bool ends_launch(const Instruction& call) {
    return service_of(call) == abi::Service::Trap || service_of(call) == abi::Service::AssertFail;
  }
  bool is_reduction_of_ours(const Instruction& instruction) const { return is_contained(reductions_, &instruction); }
  unsigned depth_of(const Instruction& instruction) const {
    return order_.loops().getLoopDepth(instruction.getParent());
  }

  /// The reductions that no such instruction follows.
  SmallPtrSet<const Instruction*, 4> unfollowed(function_ref<bool(Instruction&)> hinders) const {
    DenseMap<BasicBlock*, Instruction*> lasts;
    for (Instruction& instruction : instructions(kernel_)) {
      if (hinders(instruction)) lasts[instruction.getParent()] = &instruction;
    }
    df_iterator_default_set<BasicBlock*> before;
    for (BasicBlock* block : make_first_range(lasts)) {
      for (BasicBlock* from : predecessors(block)) for_each(inverse_depth_first_ext(from, before), [](auto) {});
    }
    SmallPtrSet<const Instruction*, 4> chosen;
    for (Instruction* reduction : reductions_) {
      const Instruction* last = lasts.lookup(reduction->getParent());
      if (!before.contains(reduction->getParent()) && (!last || last->comesBefore(reduction))) chosen.insert(reduction);
    }
    return chosen;
  }

  /// What a thread may do after its own atomic, or after a barrier or a warp operation at which it waited for
  /// another's. A thread that has exited counts as arrived.
  SmallVector<Instruction*> after_atomics(const SmallPtrSetImpl<const Instruction*>& atomics) const {
    // None can wait for them at a place that every thread passes just once on its way to them.
    const auto is_start = [&](Instruction& each) {
      const auto comes_later = [&](const Instruction* atomic) { return order_.dominators().dominates(&each, atomic); };
      return atomics.contains(&each) || (!atomics.empty() && (is(&each, Primitive::Barrier) || is_warp_sync(each)) &&
                                         (depth_of(each) > 0 || !all_of(atomics, comes_later)));
    };
    SmallVector<Instruction*> later;
    df_iterator_default_set<BasicBlock*> seen;
    for (BasicBlock& block : kernel_) {
      const auto first = find_if(block, is_start);
      if (first == block.end()) continue;
      append_range(later, make_pointer_range(make_range(first, block.end())));
      for (BasicBlock* next : successors(&block)) {
        for (BasicBlock* whole : depth_first_ext(next, seen)) append_range(later, make_pointer_range(*whole));
      }
    }
    return later;
  }

  Function& kernel_;
  const BlockOrder& order_;
  SmallVector<Instruction*> reductions_;
};

}  // namespace

Deferral plan_deferral(Function& kernel, const BlockOrder& order, const Options& options) {
  if (!options.enabled(Optimization::DeferAtomics) || any_of(instructions(kernel), signals)) return {};
  const Planner planner(kernel, order);
  if (!planner.has_reductions()) return {};
  if (auto plan = planner.plan(/*watches=*/true)) return std::move(*plan);
  return planner.plan(/*watches=*/false).value_or(Deferral());
}

}  // namespace lockstep::simd
