#include "simd/waits.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "simd/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

class LoopReader {
 public:
  LoopReader(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {
    for (BasicBlock* block : loop.blocks()) {
      for (Instruction& instruction : *block) {
        // A fence or a sleep keeps a compiler from hoisting plain loads, and programs poll with those too.
        fenced_ |= isa<FenceInst>(instruction) || is(&instruction, Primitive::Sleep);
        if (const auto access = access_of(instruction)) accesses_.emplace_back(&instruction, *access);
        const auto event = event_of(instruction);
        if (event) events_.push_back(&instruction);
        stands_still_ &= !isa<PHINode>(instruction) || block != loop.getHeader();
        stands_still_ &= !event || event->kind != abi::EventKind::Store;
      }
    }
  }

  bool observes_others() const {
    return any_of(accesses_, [&](const auto& each) { return observes(*each.first); }) ||
           any_of(events_, [&](Instruction* event) { return observes(*event); });
  }

  bool waits() const {
    // A loop that never ends by itself lives only for what it exchanges with others.
    if (loop_.hasNoExitBlocks()) return observes_others();
    return any_of(deciders(), [&](Instruction* each) { return observes(*each) && !makes_progress(*each); });
  }

  /// Tells a checker that the loop waits, and whether only other threads can end it.
  void mark_events() const {
    if (events_.empty()) return;
    const bool endless = none_of(deciders(), [&](Instruction* each) { return counts(*each); });
    for (Instruction* event : events_) {
      abi::EventType type = *event_of(*event);
      type.waiting = true;
      type.endless = endless;
      set_event_type(*event, type);
    }
  }

 private:
  /// All in the loop that has a say in when it ends.
  SetVector<Instruction*> deciders() const {
    SetVector<Instruction*> slice;
    SmallVector<BasicBlock*> exiting;
    loop_.getExitingBlocks(exiting);
    for (BasicBlock* block : exiting) add_decisions(slice, block, loop_.getHeader());
    for (size_t i = 0; i < slice.size(); ++i) add_inputs(slice, *slice[i]);
    return slice;
  }

  /// It may be a counter of the loop's trips, or a clock.
  bool counts(Instruction& instruction) const {
    const auto* phi = dyn_cast<PHINode>(&instruction);
    if (!phi || phi->getParent() != loop_.getHeader()) return is(&instruction, Primitive::CallService);
    const auto* next = dyn_cast<Instruction>(phi->getIncomingValueForBlock(loop_.getLoopLatch()));
    return next && is_contained(next->operands(), phi);
  }

  bool observes(Instruction& instruction) const {
    // A load that a checker carries out. Its build is not optimised, so a plain one may poll too.
    if (const auto event = event_of(instruction)) {
      const bool repeats = event->strength != abi::Strength::Weak || fenced_ || stands_still_;
      return event->kind == abi::EventKind::Load && !instruction.use_empty() && repeats;
    }
    const auto access = access_of(instruction);
    if (!access || isa<StoreInst>(instruction) || instruction.use_empty()) return false;
    const abi::Space space = access->space();
    if (space == abi::Space::Local || space == abi::Space::Param || space == abi::Space::Constant) return false;
    return is_atomic(instruction) || instruction.isVolatile() || fenced_;
  }

  /// Lock-free idioms, in which some lane gets on whatever other threads do.
  bool makes_progress(Instruction& instruction) const {
    if (is(&instruction, Primitive::AtomicCas)) return is_retry(instruction);
    const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
    if (!atomic || atomic->getOperation() != AtomicRMWInst::Add) return false;
    // Taking a ticket, unless it is given back.
    const auto* step = dyn_cast<ConstantInt>(atomic->getValOperand());
    const Value* counter = access_of(instruction)->address();
    return step && !step->isZero() && none_of(accesses_, [&](const auto& each) {
             return each.first != atomic && each.second.address() == counter;
           });
  }

  /// The compare-and-swap expects what it last found, so it fails only when another thread has got on.
  bool is_retry(Instruction& cas) const {
    const auto* expected = dyn_cast<PHINode>(without_bitcasts(cas.getOperand(1)));
    return expected && expected->getParent() == loop_.getHeader() &&
           without_bitcasts(expected->getIncomingValueForBlock(loop_.getLoopLatch())) == &cas;
  }

  static const Value* without_bitcasts(const Value* value) {
    while (const auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
    return value;
  }

  void add(SetVector<Instruction*>& slice, Value* value) const {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction && loop_.contains(instruction)) slice.insert(instruction);
  }

  /// Adds the branch of `block` and those that decide whether a thread comes to it from `top`.
  void add_decisions(SetVector<Instruction*>& slice, BasicBlock* block, const BasicBlock* top) const {
    SetVector<BasicBlock*> before;
    before.insert(block);
    for (size_t i = 0; i < before.size(); ++i) {
      if (before[i] != top) before.insert(pred_begin(before[i]), pred_end(before[i]));
    }
    slice.insert(block->getTerminator());
    for (BasicBlock* earlier : before) {
      const bool escapes = any_of(successors(earlier), [&](BasicBlock* next) { return !before.contains(next); });
      if (escapes) slice.insert(earlier->getTerminator());
    }
  }

  void add_inputs(SetVector<Instruction*>& slice, Instruction& instruction) const {
    for (Value* operand : instruction.operands()) add(slice, operand);
    BasicBlock* block = instruction.getParent();
    if (isa<PHINode>(instruction) && block != loop_.getHeader()) {
      const BasicBlock* top = dominators_[block]->getIDom()->getBlock();
      for (BasicBlock* from : predecessors(block)) add_decisions(slice, from, top);
    } else if (isa<LoadInst>(instruction)) {
      // What was polled may come back through the thread's own memory.
      const auto load = access_of(instruction);
      for (const auto& [other, access] : accesses_) {
        const bool own = access.space() == abi::Space::Local || access.address() == load->address();
        if (!isa<StoreInst>(other) || access.space() != load->space() || !own) continue;
        if (slice.insert(other)) add_decisions(slice, other->getParent(), loop_.getHeader());
      }
    }
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  std::vector<std::pair<Instruction*, Access>> accesses_;
  std::vector<Instruction*> events_;
  bool fenced_ = false;
  /// One trip does the same as the last, unless memory has changed.
  bool stands_still_ = true;
};

}  // namespace

bool yield_in_waiting_loops(Function& kernel, bool mark_doubtful) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<const Loop*, abi::Stop>> yields;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const LoopReader reader(*loop, dominators);
    if (!reader.observes_others()) continue;
    if (reader.waits()) {
      reader.mark_events();
      yields.emplace_back(loop, abi::Stop::Poll);
    } else if (mark_doubtful) {
      yields.emplace_back(loop, abi::Stop::MayPoll);
    }
  }
  for (const auto& [loop, stop] : yields) insert_yield(*loop, stop);
  return is_contained(make_second_range(yields), abi::Stop::Poll);
}

void insert_yield(const Loop& loop, abi::Stop stop) {
  BasicBlock* latch = loop.getLoopLatch();
  IRBuilder<> builder(latch->getTerminator());
  builder.SetCurrentDebugLocation(loop.getHeader()->getTerminator()->getDebugLoc());
  ir::call(builder, Primitive::Yield, {builder.getInt32(static_cast<uint32_t>(stop))});
  latch->splitBasicBlock(latch->getTerminator(), "latch");
}

}  // namespace lockstep::simd
