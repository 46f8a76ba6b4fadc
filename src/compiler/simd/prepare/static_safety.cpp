#include "compiler/simd/prepare/static_safety.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

#include "base/error.h"
#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/analysis/idle_lanes.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/liveness.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

using Predicate = function_ref<bool(Instruction&)>;

bool is_poll(Instruction& instruction) { return is(&instruction, Primitive::Yield); }
bool suspends(Instruction& instruction) { return is_barrier(instruction) || is_poll(instruction); }

bool synchronizes(Instruction& instruction) { return suspends(instruction) || is_warp_sync(instruction); }

/// It orders memory, and waits for every lane that has not exited.
bool is_warp_barrier(Instruction& instruction) {
  using namespace PatternMatch;
  return is(&instruction, Primitive::SyncWarp) && match(instruction.getOperand(0), m_AllOnes());
}

bool waits_for_warp(Instruction& instruction) {
  using namespace PatternMatch;
  return is_barrier(instruction) || (is_warp_sync(instruction) && match(instruction.getOperand(0), m_AllOnes()));
}

/// Other threads can tell whether it has happened.
bool signals(Instruction& instruction) {
  const auto access = access_of(instruction);
  return access ? !isa<LoadInst>(instruction) && access->space() != abi::Space::Local : is_shared_service(instruction);
}

/// They, the host or a screen can.
bool is_visible(Instruction& instruction) {
  return signals(instruction) || is(&instruction, Primitive::Screen) ||
         (service_of(instruction) && !reads_clock(instruction));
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
    if (is_barrier(instruction) && others_reach(instruction, barrier_hazards_, [&] {
          return live_blocks_reaching([](Instruction& i) { return suspends(i) || is_visible(i); });
        })) {
      return "lanes of one warp may come at different times to the barrier";
    }
    // Lanes that would next wait for these cannot be the ones that the loop waits for.
    const auto acts = [](Instruction& each) { return is_poll(each) || signals(each); };
    if (is_poll(instruction) &&
        others_reach(instruction, poll_hazards_, [&] { return live_blocks_reaching(acts, is_barrier); }) &&
        idle_lanes_may_reach(divergence_, instruction.getParent(), acts, waits_for_warp)) {
      return "lanes of one warp may wait for each other in the loop";
    }
    if (is_warp_barrier(instruction) && others_reach(instruction, late_exits_, [&] {
          BlockSet blocks = live_blocks_reaching(is_visible);
          set_subtract(blocks, live_blocks_reaching(synchronizes));
          return blocks;
        })) {
      return "lanes may still have work to do before they exit, and the others wait for that";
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
  std::optional<BlockSet> late_exits_;
  std::map<std::pair<Primitive, Value*>, std::optional<BlockSet>> partners_;
};

using Edges = SetVector<std::pair<BasicBlock*, unsigned>>;

/// Adds the edges by which lanes part from those that go on to a `meeting`, never to come to a `stay`, and would do
/// something visible only after that meeting.
void find_late_exits(Function& kernel, const Divergence& divergence, Predicate meeting, Predicate stay, Edges& edges) {
  const BlockSet meets = blocks_reaching(kernel, meeting);
  if (meets.empty()) return;
  const BlockSet stays = blocks_reaching(kernel, stay);
  const BlockSet visible = blocks_reaching(kernel, is_visible);
  BlockSet late;
  for (BasicBlock* block : divergence.order().blocks()) {
    if (none_of(*block, meeting)) continue;
    for (unsigned position : divergence.waiting(block)) late.insert(divergence.order().blocks()[position]);
  }
  for (BasicBlock* block : divergence.order().blocks()) {
    Instruction* branch = block->getTerminator();
    if (branch->getNumSuccessors() != 2) continue;
    if (!divergence.is_divergent(block) && divergence.waiting(block).empty()) continue;
    for (unsigned side = 0; side < 2; ++side) {
      BasicBlock* head = branch->getSuccessor(side);
      if (stays.contains(head) || !meets.contains(branch->getSuccessor(1 - side))) continue;
      const auto is_late = [&](BasicBlock* each) { return late.contains(each) && visible.contains(each); };
      if (any_of(depth_first(head), is_late)) edges.insert({block, side});
    }
  }
}

}  // namespace

bool run_exits_first(Function& kernel, const Divergence& divergence) {
  // Copying a long tail for many branches would cost more than the dynamic schedule does. An assertion's is short.
  constexpr int kMaxLongTails = 16;
  constexpr size_t kShortTail = 64;
  Edges edges;
  find_late_exits(kernel, divergence, is_barrier, suspends, edges);
  // Lanes that wait for their whole warp do not leave before those that poll.
  const auto waits = [](Instruction& each) { return is_poll(each) || waits_for_warp(each); };
  find_late_exits(kernel, divergence, is_poll, waits, edges);
  find_late_exits(kernel, divergence, is_warp_barrier, synchronizes, edges);
  const auto is_long = [](const Edges::value_type& edge) {
    size_t size = 0;
    for (BasicBlock* block : depth_first(edge.first->getTerminator()->getSuccessor(edge.second))) size += block->size();
    return size > kShortTail;
  };
  if (edges.empty() || count_if(edges, is_long) > kMaxLongTails) return false;
  for (auto [block, side] : edges) copy_tail(block, side);
  EliminateUnreachableBlocks(kernel, nullptr, /*KeepOneInputPHIs=*/true);
  return true;
}

std::optional<std::string> static_obstacle(Function& kernel, const Divergence& divergence) {
  return ObstacleFinder(kernel, divergence).find();
}

}  // namespace lockstep::simd
