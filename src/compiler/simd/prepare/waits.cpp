#include "compiler/simd/prepare/waits.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/analysis/bulk_copies.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/lock_free.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

bool may_alias(abi::Space a, abi::Space b) { return a == b || a == abi::Space::Generic || b == abi::Space::Generic; }

bool others_can_write(abi::Space space) {
  return space == abi::Space::Generic || space == abi::Space::Global || space == abi::Space::Shared ||
         space == abi::Space::Scratch;
}

Value* without_casts(Value* value) {
  while (auto* cast = dyn_cast<CastInst>(value)) value = cast->getOperand(0);
  return value;
}

class LoopReader {
 public:
  LoopReader(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {
    for (BasicBlock* block : loop.blocks()) {
      for (Instruction& instruction : *block) read(instruction);
    }
  }

  bool observes_others() const {
    return any_of(effects_, [&](Instruction* each) { return observes(*each); });
  }

  enum class Wait { None, ForTime, ForOthers };

  Wait wait() const {
    // A loop that never ends by itself lives only for what it exchanges with others.
    if (loop_.hasNoExitBlocks()) return observes_others() ? Wait::ForOthers : Wait::None;
    if (!rereads_ && !observes_others()) return Wait::None;
    const SetVector<Instruction*> slice = deciders();
    const auto lock_free = lock_free_atomics(loop_, dominators_);
    if (any_of(slice, [&](Instruction* each) { return observes(*each) && !lock_free.contains(each); }) ||
        only_rereads(slice)) {
      return Wait::ForOthers;
    }
    return any_of(slice, [](Instruction* each) { return reads_clock(*each); }) ? Wait::ForTime : Wait::None;
  }

  bool ends_by_shared_memory() const {
    return !loop_.hasNoExitBlocks() && none_of(deciders(), [](Instruction* each) {
      const auto access = access_of(*each);
      return access ? !abi::uses_offsets(access->space()) : event_of(*each) || service_of(*each);
    });
  }

  bool has_limit() const {
    return any_of(deciders(), [&](Instruction* each) { return counts(*each); });
  }

 private:
  void read(Instruction& instruction) {
    // A fence or a sleep keeps a compiler from hoisting plain loads, and programs poll with those too.
    fenced_ |= isa<FenceInst>(instruction) || is(&instruction, Primitive::Sleep);
    synchronizes_ |= is_barrier(instruction) || is(&instruction, Primitive::SyncWarp);
    rereads_ |= synchronizes_ || is_warp_sync(instruction) || is_atomic(instruction) || instruction.isVolatile() ||
                reads_clock(instruction) || is(&instruction, Primitive::Screen);
    const auto event = event_of(instruction);
    if (event || access_of(instruction) || is_shared_service(instruction)) effects_.push_back(&instruction);
    if (is(&instruction, Primitive::PutWord)) told_words_.push_back(&instruction);
    stands_still_ &= !is_carried(&instruction) && (!event || event->kind != abi::EventKind::Store);
  }

  bool is_carried(const Value* value) const {
    const auto* phi = dyn_cast<PHINode>(value);
    return phi && phi->getParent() == loop_.getHeader();
  }

  Value* next_of(const Value* carried) const {
    return cast<PHINode>(carried)->getIncomingValueForBlock(loop_.getLoopLatch());
  }

  /// It is computed from what an earlier trip left in a register.
  bool depends_on_trip(Value* value) const {
    SetVector<Instruction*> inputs;
    add(inputs, value);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (is_carried(inputs[i])) return true;
      for (Value* operand : inputs[i]->operands()) add(inputs, operand);
    }
    return false;
  }

  /// The loop reads the same plain words again, and nothing of its own bears on when it ends.
  bool only_rereads(const SetVector<Instruction*>& slice) const {
    const auto is_own = [&](Instruction* each) {
      return isa<StoreInst>(each) || (is_carried(each) && depends_on_trip(next_of(each))) ||
             (is_atomic(*each) && !each->use_empty());
    };
    return none_of(slice, is_own) && any_of(slice, [](Instruction* each) {
             return isa<LoadInst>(each) && others_can_write(access_of(*each)->space());
           });
  }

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
    if (!is_carried(&instruction)) return is(&instruction, Primitive::CallService);
    const auto* next = dyn_cast<Instruction>(next_of(&instruction));
    return next && is_contained(next->operands(), &instruction);
  }

  /// It is only compared with a counter, as the `end[row]` that a compiler could not hoist is.
  bool is_bound(Value* value) const {
    const auto is_counter = [&](Value* operand) {
      return any_of(loop_.getHeader()->phis(), [&](PHINode& phi) {
        return counts(phi) && (without_casts(operand) == &phi || without_casts(operand) == next_of(&phi));
      });
    };
    return all_of(value->users(), [&](User* user) {
      if (!loop_.contains(cast<Instruction>(user))) return true;
      return isa<CastInst>(user) ? is_bound(user) : isa<ICmpInst>(user) && any_of(user->operands(), is_counter);
    });
  }

  bool observes(Instruction& instruction) const {
    // Nothing hoists a load that an observer carries out, so a plain one may poll too.
    if (const auto event = event_of(instruction)) {
      const bool repeats = event->strength != abi::Strength::Weak || fenced_ || stands_still_;
      return event->kind == abi::EventKind::Load && !instruction.use_empty() && repeats;
    }
    if (is_shared_service(instruction)) return !is_bulk_copy(instruction);
    const auto access = access_of(instruction);
    if (!access || isa<StoreInst>(instruction) || instruction.use_empty()) return false;
    return others_can_write(access->space()) && (is_atomic(instruction) || instruction.isVolatile() || fenced_);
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
      add_writers(slice, instruction);
    } else if (const auto event = event_of(instruction);
               event && event->kind == abi::EventKind::Load && synchronizes_) {
      slice.insert(told_words_.begin(), told_words_.end());
    }
  }

  /// What one thread polled may come back through memory, to itself or after a barrier to others. With no barrier,
  /// a load that moves on with each trip, or that only bounds a counter, is taken to read just what it names.
  void add_writers(SetVector<Instruction*>& slice, Instruction& instruction) const {
    const Access load = *access_of(instruction);
    if (load.space() == abi::Space::Param || load.space() == abi::Space::Constant) return;
    const bool relays = load.space() == abi::Space::Local || synchronizes_ ||
                        (!depends_on_trip(load.address()) && !is_bound(&instruction));
    for (Instruction* other : effects_) {
      const auto access = access_of(*other);
      const bool writes = access ? !isa<LoadInst>(other) && may_alias(access->space(), load.space()) &&
                                       (relays || access->address() == load.address())
                                 : relays && is_shared_service(*other);
      if (writes && slice.insert(other)) add_decisions(slice, other->getParent(), loop_.getHeader());
    }
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  /// Accesses, events, and the services that threads share.
  std::vector<Instruction*> effects_;
  /// Among these is what a checker stores for the loop, which may come back after a barrier.
  std::vector<Instruction*> told_words_;
  bool fenced_ = false;
  bool synchronizes_ = false;
  /// Something in it makes a compiler repeat plain loads.
  bool rereads_ = false;
  /// One trip does the same as the last, unless memory has changed.
  bool stands_still_ = true;
};

}  // namespace

Waits yield_in_waiting_loops(Function& kernel, bool mark_doubtful) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<const Loop*, abi::Stop>> yields;
  bool looks_outside = false;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const LoopReader reader(*loop, dominators);
    const LoopReader::Wait wait = reader.wait();
    if (wait != LoopReader::Wait::None) {
      yields.emplace_back(loop, abi::Stop::Poll);
      looks_outside |= !reader.ends_by_shared_memory();
    } else if (mark_doubtful && reader.observes_others()) {
      yields.emplace_back(loop, abi::Stop::MayPoll);
      looks_outside = true;
    }
  }
  for (const auto& [loop, stop] : yields) insert_yield(*loop, stop);
  return looks_outside ? Waits::ForAnything : yields.empty() ? Waits::Never : Waits::WithinCluster;
}

Patience patience_of(const Loop& loop, const DominatorTree& dominators) {
  const LoopReader reader(loop, dominators);
  if (reader.wait() != LoopReader::Wait::ForOthers) return Patience::None;
  return reader.has_limit() ? Patience::Limited : Patience::Endless;
}

bool polls(const Loop& loop, const DominatorTree& dominators) {
  return LoopReader(loop, dominators).wait() != LoopReader::Wait::None;
}

void insert_yield(const Loop& loop, abi::Stop stop) {
  BasicBlock* latch = loop.getLoopLatch();
  IRBuilder<> builder(latch->getTerminator());
  builder.SetCurrentDebugLocation(loop.getHeader()->getTerminator()->getDebugLoc());
  ir::call(builder, Primitive::Yield, {builder.getInt32(static_cast<uint32_t>(stop))});
  latch->splitBasicBlock(latch->getTerminator(), "latch");
}

}  // namespace lockstep::simd
