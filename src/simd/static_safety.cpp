#include "simd/static_safety.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

#include "simd/instructions.h"
#include "simd/liveness.h"
#include "support/error.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

using Predicate = function_ref<bool(Instruction&)>;

bool is_barrier(Instruction& instruction) { return is(&instruction, Primitive::Barrier); }
bool is_poll(Instruction& instruction) { return is(&instruction, Primitive::Yield); }
bool suspends(Instruction& instruction) { return is_barrier(instruction) || is_poll(instruction); }

/// Other threads can tell whether it has happened.
bool is_visible(Instruction& instruction) {
  if (const auto access = access_of(instruction)) {
    return !isa<LoadInst>(instruction) && access->space() != abi::Space::Local;
  }
  return false;
}

/// The blocks from whose start a thread can come to such an instruction, without passing a block that ends in `stop`.
BlockSet blocks_reaching(Function& kernel, Predicate target, Predicate stop = nullptr) {
  SmallVector<BasicBlock*> work;
  for (BasicBlock& block : kernel) {
    if (any_of(block, target)) work.push_back(&block);
  }
  BlockSet reaching;
  while (!work.empty()) {
    BasicBlock* block = work.pop_back_val();
    if (!reaching.insert(block).second) continue;
    for (BasicBlock* from : predecessors(block)) {
      if (!stop || none_of(*from, stop)) work.push_back(from);
    }
  }
  return reaching;
}

/// Gives the edge its own copy of all that follows it. A way from the copy's end to `stay`, which is never taken, puts
/// the copy inside the branch's loops and before its other side.
void copy_tail(BasicBlock* from, unsigned side) {
  Function& kernel = *from->getParent();
  Instruction* branch = from->getTerminator();
  BasicBlock* stay = SplitBlockPredecessors(branch->getSuccessor(1 - side), {from}, ".stay");
  BasicBlock* head = branch->getSuccessor(side);

  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> tail;
  for (BasicBlock* block : SmallVector<BasicBlock*>(depth_first(head))) {
    tail.push_back(CloneBasicBlock(block, copies, ".leave", &kernel));
    copies[block] = tail.back();
  }
  remapInstructionsInBlocks(tail, copies);
  head->removePredecessor(from, /*KeepOneInputPHIs=*/true);
  branch->setSuccessor(side, tail.front());

  BasicBlock* exit = &*find_if(kernel, [](BasicBlock& block) { return isa<ReturnInst>(block.getTerminator()); });
  for (BasicBlock* block : tail) {
    for (PHINode& phi : block->phis()) {
      phi.removeIncomingValueIf(
          [&](unsigned i) { return !is_contained(predecessors(block), phi.getIncomingBlock(i)); });
    }
    if (isa<ReturnInst>(block->getTerminator())) {
      ReplaceInstWithInst(block->getTerminator(),
                          BranchInst::Create(exit, stay, ConstantInt::getTrue(kernel.getContext())));
    }
  }
}

class ObstacleFinder {
 public:
  ObstacleFinder(Function& kernel, const Divergence& divergence) : kernel_(kernel), divergence_(divergence) {}

  std::optional<std::string> find() {
    for (Instruction& instruction : instructions(kernel_)) {
      if (const char* reason = obstacle(instruction)) return fmt::format("{} at {}", reason, source_line(instruction));
    }
    return std::nullopt;
  }

 private:
  const char* obstacle(Instruction& instruction) {
    using namespace PatternMatch;
    if (is(&instruction, Primitive::BarrierArrive) ||
        (is_barrier(instruction) && !match(instruction.getOperand(1), m_Zero()))) {
      return "only part of the block meets at the barrier";
    }
    if (is_barrier(instruction) && others_reach(instruction, barrier_hazards_, [&] {
          return live_blocks_reaching([](Instruction& i) { return suspends(i) || is_visible(i); });
        })) {
      return "lanes of one warp may come at different times to the barrier";
    }
    // Lanes that go straight to a barrier cannot be the ones that the loop waits for.
    if (is_poll(instruction) && others_reach(instruction, poll_hazards_, [&] {
          return live_blocks_reaching([](Instruction& i) { return is_poll(i) || is_visible(i); }, is_barrier);
        })) {
      return "lanes of one warp may wait for each other in the loop";
    }
    if (is_warp_sync(instruction) && may_miss_partners(instruction)) {
      return "lanes may come at different times to the warp operation";
    }
    return nullptr;
  }

  /// Like blocks_reaching, but not by the ways that copy_tail adds.
  BlockSet live_blocks_reaching(Predicate target, Predicate stop = nullptr) {
    return blocks_reaching(kernel_, target, [&](Instruction& instruction) {
      const auto* branch = dyn_cast<BranchInst>(&instruction);
      if (branch && branch->isConditional() && isa<ConstantInt>(branch->getCondition())) return true;
      return stop && stop(instruction);
    });
  }

  /// Lanes that wait while the instruction runs start from one of the blocks, which are found on first need.
  bool others_reach(Instruction& instruction, std::optional<BlockSet>& blocks, function_ref<BlockSet()> find_blocks) {
    const Positions& waiting = divergence_.waiting(instruction.getParent());
    if (waiting.empty()) return false;
    if (!blocks) blocks = find_blocks();
    return any_of(waiting, [&](unsigned position) { return blocks->contains(divergence_.order().blocks()[position]); });
  }

  /// A warp operation pairs with any other of its kind that names the same members, even on another path.
  bool may_miss_partners(Instruction& operation) {
    const auto primitive = ir::primitive_of(&operation);
    Value* members = operation.getOperand(0);
    // Lanes that are active together name only each other.
    if (is(members, Primitive::ActiveMask) && cast<Instruction>(members)->getParent() == operation.getParent()) {
      return false;
    }
    return others_reach(operation, partners_[{*primitive, members}], [&] {
      return live_blocks_reaching([&](Instruction& other) {
        if (ir::primitive_of(&other) != primitive) return false;
        return other.getOperand(0) == members || !isa<Constant>(members) || !isa<Constant>(other.getOperand(0));
      });
    });
  }

  Function& kernel_;
  const Divergence& divergence_;
  std::optional<BlockSet> barrier_hazards_;
  std::optional<BlockSet> poll_hazards_;
  std::map<std::pair<Primitive, Value*>, std::optional<BlockSet>> partners_;
};

}  // namespace

bool run_leavers_first(Function& kernel, const Divergence& divergence) {
  // Copying a long tail for many branches would cost more than the dynamic schedule does.
  constexpr size_t kMaxCopies = 16;
  const BlockSet staying = blocks_reaching(kernel, suspends);
  if (staying.empty()) return false;
  const BlockSet visible = blocks_reaching(kernel, is_visible);
  BlockSet late;
  for (BasicBlock* block : divergence.order().blocks()) {
    if (none_of(*block, suspends)) continue;
    for (unsigned position : divergence.waiting(block)) late.insert(divergence.order().blocks()[position]);
  }

  SmallVector<std::pair<BasicBlock*, unsigned>> edges;
  for (BasicBlock* block : divergence.order().blocks()) {
    Instruction* branch = block->getTerminator();
    if (branch->getNumSuccessors() != 2) continue;
    if (!divergence.is_divergent(block) && divergence.waiting(block).empty()) continue;
    for (unsigned side = 0; side < 2; ++side) {
      BasicBlock* head = branch->getSuccessor(side);
      if (staying.contains(head) || !staying.contains(branch->getSuccessor(1 - side))) continue;
      const auto is_late = [&](BasicBlock* each) { return late.contains(each) && visible.contains(each); };
      if (any_of(depth_first(head), is_late)) edges.emplace_back(block, side);
    }
  }
  if (edges.empty() || edges.size() > kMaxCopies) return false;
  for (auto [block, side] : edges) copy_tail(block, side);
  EliminateUnreachableBlocks(kernel, nullptr, /*KeepOneInputPHIs=*/true);
  return true;
}

std::optional<std::string> static_obstacle(Function& kernel, const Divergence& divergence) {
  return ObstacleFinder(kernel, divergence).find();
}

}  // namespace lockstep::simd
