#include "compiler/simd/schedule/regions.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/passes.h"
#include "compiler/simd/schedule/frames.h"
#include "compiler/simd/schedule/in_step.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::BlockContext;

// A gang's resume point is the number of its region plus a phase, which flips when a barrier completes. A gang that
// stops at a barrier takes the other phase, and so is passed over until then.
constexpr uint32_t kPhase = 1U << 30;
constexpr uint32_t kFinished = 1U << 29;

/// A set of loops has a bit for each.
constexpr size_t kMaxLoops = 32;
/// Code that several loops reach is copied for each. A region joins an earlier loop rather than pass these limits.
constexpr size_t kMaxCopiedInstructions = 2500;
constexpr size_t kMaxCopiedPerRegion = 800;
/// Gangs that are in step carry variables from each region to any other.
constexpr size_t kMaxRegionsInStep = 128;

/// Unlike LLVM's pass, leaves the blocks as they are.
void remove_dead_code(Function& function) {
  SmallVector<Instruction*> work;
  for (Instruction& instruction : instructions(function)) {
    if (!wouldInstructionBeTriviallyDead(&instruction)) work.push_back(&instruction);
  }
  SmallPtrSet<Instruction*, 32> live(from_range, work);
  while (!work.empty()) {
    for (Value* operand : work.pop_back_val()->operands()) {
      auto* input = dyn_cast<Instruction>(operand);
      if (input && live.insert(input).second) work.push_back(input);
    }
  }
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (live.contains(&instruction)) continue;
    instruction.replaceAllUsesWith(PoisonValue::get(instruction.getType()));
    instruction.eraseFromParent();
  }
}

using Blocks = SmallVector<BasicBlock*>;

/// Those that can be reached from `first` without passing `beyond`.
Blocks blocks_between(BasicBlock* first, BasicBlock* beyond) {
  df_iterator_default_set<BasicBlock*> seen;
  seen.insert(beyond);
  Blocks blocks;
  for (BasicBlock* block : depth_first_ext(first, seen)) blocks.push_back(block);
  return blocks;
}

/// Emits this, where `ready`, `todo` and `arrived` are sets of loops, and a gang's code is in the innermost one:
///
///     phase = 0, ready = {the first}, arrived = {}      // or what was saved, for a block that was parked
///     for (;;) {                                        // a round
///       todo = ready, ready = {}
///       for (loop in todo)
///         for (gang in the block)
///           if (point[gang] is a region of that loop, in this phase)
///             run it until it stops, and set point[gang]:
///               at a barrier: to the next region in the other phase, whose loop joins `arrived`
///               at a yield:   to the next region in this phase, whose loop joins `ready`; a poll sets `polled`
///               at the end:   to kFinished
///       if (polled) save phase, ready and arrived, and return 0 so that the block can be parked
///       if (ready) continue
///       if (!arrived) return 1
///       ready = arrived, arrived = {}, flip the phase   // the barrier completes
///     }
///
/// Gangs that are in step share one resume point, and one copy of the values that they have in common:
///
///     for (point = the first; point != kFinished; point = next, common = own)
///       for (gang in the block)                         // the loop that has that region
///         own = common, run it until it stops, and set next
class Rounds {
 public:
  Rounds(GangBuilder& builder, const GangLoop& loop, ArrayRef<Suspension> suspensions, const Gangs& gangs)
      : builder_(builder), function_(builder.function()), loop_(loop), suspensions_(suspensions), gangs_(gangs) {
    starts_.push_back(turn()->getSingleSuccessor());
    for (const Suspension& suspension : suspensions) starts_.push_back(suspension.resume);
  }

  uint32_t run() {
    const uint32_t bytes = make_frames();
    for (const Suspension& suspension : suspensions_) {
      reopen(suspension.from);
      builder_.CreateBr(loop_.next);
    }
    deal_regions();
    BasicBlock* picked = builder_.new_block("picked");
    reopen(loop_.after);
    builder_.CreateBr(picked);
    in_step_ ? run_in_step(picked) : run_apart(picked);
    EliminateUnreachableBlocks(function_);
    return bytes;
  }

 private:
  BasicBlock* turn() const { return loop_.column->getParent(); }
  Value* constant(uint32_t value) { return builder_.getInt32(value); }
  Value* get(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }
  void set(AllocaInst* variable, Value* value) { builder_.CreateStore(value, variable); }
  Value* read(Value* pointer) { return builder_.in_state(builder_.CreateLoad(builder_.getInt32Ty(), pointer)); }
  void write(Value* value, Value* pointer) { builder_.in_state(builder_.CreateStore(value, pointer)); }

  /// Opens the block again in place of its terminator.
  void reopen(BasicBlock* block) {
    block->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(block);
    builder_.SetCurrentDebugLocation(DebugLoc());
  }

  void leave_if(Value* condition, function_ref<void()> leave) {
    BasicBlock* taken = builder_.new_block();
    BasicBlock* rest = builder_.new_block();
    builder_.CreateCondBr(condition, taken, rest);
    builder_.SetInsertPoint(taken);
    leave();
    builder_.SetInsertPoint(rest);
  }

  /// What a parked block keeps, after the gangs' resume points.
  std::array<AllocaInst*, 3> kept() const { return {phase_, ready_, arrived_}; }
  Value* keeping_place(size_t index) { return builder_.at(points_, (gangs_.max_gangs() + index) * sizeof(uint32_t)); }

  uint32_t make_frames() {
    remove_dead_code(function_);
    // A value that leaves an inner loop is then stored once, after the loop.
    ir::run_passes(function_, "lcssa");
    std::optional<InstructionSet> differing;
    if (builder_.options().enabled(Optimization::UniformBarriers) && starts_.size() <= kMaxRegionsInStep)
      differing = prove_in_step(function_, loop_, suspensions_);
    in_step_ = differing.has_value();

    const uint32_t points_bytes = alignTo((gangs_.max_gangs() + kept().size()) * sizeof(uint32_t), kVectorAlign);
    builder_.SetInsertPoint(function_.getEntryBlock().getTerminator());
    points_ = builder_.load_context(builder_.getPtrTy(), offsetof(BlockContext, frames));
    builder_.SetInsertPoint(turn()->getTerminator());
    Value* index = builder_.CreateNUWAdd(builder_.CreateNUWMul(loop_.row, loop_.columns), loop_.column);
    index = builder_.CreateZExt(index, builder_.getInt64Ty());
    point_ = builder_.CreateGEP(builder_.getInt32Ty(), points_, index);
    auto* offset = builder_.Insert(BinaryOperator::CreateMul(index, builder_.getInt64(0)));
    auto* frame = cast<Instruction>(builder_.CreatePtrAdd(builder_.at(points_, points_bytes), offset));
    const auto is_common = [&](const Instruction& value) { return differing && !differing->contains(&value); };
    const Frames frames = keep_in_frame(builder_, ArrayRef(starts_).drop_front(), frame, is_common);
    own_ = frames.common;
    offset->setOperand(1, builder_.getInt64(frames.bytes));
    return points_bytes + gangs_.max_gangs() * frames.bytes;
  }

  void deal_regions() {
    const size_t max_loops = builder_.options().enabled(Optimization::SplitRegions) ? kMaxLoops : 1;
    DenseMap<const BasicBlock*, size_t> owners;
    size_t copied = 0;
    for (size_t region : seq(starts_.size())) {
      const auto blocks = region < max_loops ? blocks_between(starts_[region], loop_.next) : Blocks();
      SmallVector<size_t> shared(regions_.size());
      size_t all_shared = 0;
      for (const BasicBlock* block : blocks) {
        if (!owners.contains(block)) continue;
        shared[owners[block]] += block->size();
        all_shared += block->size();
      }
      size_t chosen = max_element(shared) - shared.begin();
      if (region < max_loops && all_shared <= std::min(kMaxCopiedPerRegion, kMaxCopiedInstructions - copied)) {
        copied += all_shared;
        chosen = regions_.size();
        regions_.emplace_back();
      }
      regions_[chosen].push_back(region);
      loop_of_.push_back(chosen);
      for (const BasicBlock* block : blocks) owners.try_emplace(block, chosen);
    }
  }

  void record_stops() {
    for (const auto& [index, suspension] : enumerate(suspensions_)) {
      const uint32_t region = index + 1;
      const bool barrier = suspension.stop == abi::Stop::Barrier;
      builder_.SetInsertPoint(suspension.from->getTerminator());
      write(builder_.CreateXor(get(phase_), barrier ? region | kPhase : region), point_);
      AllocaInst* loops = barrier ? arrived_ : ready_;
      set(loops, builder_.CreateOr(get(loops), 1U << loop_of_[region]));
      if (suspension.stop == abi::Stop::Poll) set(polled_, constant(1));
    }
    builder_.SetInsertPoint(loop_.end->getTerminator());
    write(constant(kFinished), point_);
  }

  void begin(BasicBlock* round) {
    reopen(&function_.getEntryBlock());
    set(polled_, constant(0));
    const auto from_the_start = [&] {
      for (AllocaInst* variable : kept()) set(variable, constant(variable == ready_));
      write(constant(0), builder_.context_field(offsetof(BlockContext, barrier_votes)));
      if (regions_.front().size() == 1) return;
      Value* bytes = builder_.CreateMul(loop_.columns, constant(gangs_.rows() * sizeof(uint32_t)));
      builder_.CreateMemSet(points_, builder_.getInt8(0), bytes, kVectorAlign);
    };
    const auto from_parking = [&] {
      for (const auto& [index, variable] : enumerate(kept())) set(variable, read(keeping_place(index)));
    };
    Value* fresh = builder_.getTrue();
    if (any_of(suspensions_, [](const Suspension& each) { return each.stop == abi::Stop::Poll; })) {
      fresh = builder_.CreateIsNull(read(builder_.context_field(offsetof(BlockContext, resumed))));
    }
    builder_.branch(fresh, GangBuilder::Odds::Likely, from_the_start, from_parking);
    builder_.CreateBr(round);
  }

  /// Makes the loop run the gangs that are at the start of those regions.
  void admit(ArrayRef<size_t> regions, function_ref<Value*()> point) {
    reopen(turn());
    if (regions.size() == 1 && (in_step_ || regions.front() == 0)) {
      builder_.CreateBr(starts_[regions.front()]);
      return;
    }
    SwitchInst* choice = builder_.CreateSwitch(point(), loop_.next);
    for (size_t region : regions) choice->addCase(builder_.getInt32(region), starts_[region]);
  }

  /// Copies the loop with the code that it now admits gangs to, and returns the copy's first block.
  BasicBlock* copy_loop(BasicBlock* beyond) {
    ValueToValueMapTy copies;
    Blocks blocks;
    for (BasicBlock* block : blocks_between(loop_.before, beyond)) {
      blocks.push_back(CloneBasicBlock(block, copies, "", &function_));
      copies[block] = blocks.back();
    }
    for (BasicBlock* block : blocks) {
      for (PHINode& phi : block->phis()) {
        phi.removeIncomingValueIf([&](unsigned i) { return !copies.count(phi.getIncomingBlock(i)); });
      }
    }
    remapInstructionsInBlocks(blocks, copies);
    hoist_shared_loads(blocks);
    return blocks.front();
  }

  /// Reads once what all gangs read from the same place. LLVM gives up on this in long loops, where it matters most.
  void hoist_shared_loads(ArrayRef<BasicBlock*> blocks) {
    const DataLayout& layout = function_.getDataLayout();
    SmallVector<std::pair<LoadInst*, uint64_t>> loads;
    for (BasicBlock* block : blocks) {
      for (Instruction& instruction : *block) {
        if (builder_.may_write_shared(instruction)) return;
        auto* load = dyn_cast<LoadInst>(&instruction);
        if (!load) continue;
        int64_t offset = 0;
        const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
        const bool readable = offset >= 0 && offset < builder_.options().static_shared_bytes;
        if (base == builder_.shared_memory() && readable) loads.emplace_back(load, offset);
      }
    }
    builder_.SetInsertPoint(blocks.front()->getTerminator());
    for (auto [load, offset] : loads) {
      load->setOperand(LoadInst::getPointerOperandIndex(), builder_.at(builder_.shared_memory(), offset));
      load->moveBefore(builder_.GetInsertPoint());
    }
  }

  /// Returns each loop's first block. `point` reads a gang's region.
  Blocks make_loops(BasicBlock* picked, function_ref<Value*()> point) {
    Blocks loops;
    for (const auto& regions : regions_) {
      admit(regions, point);
      loops.push_back(copy_loop(picked));
    }
    return loops;
  }

  void pick_loop(BasicBlock* pick, BasicBlock* picked) {
    const Blocks loops = make_loops(picked, [&] { return builder_.CreateXor(read(point_), get(phase_)); });
    builder_.SetInsertPoint(pick);
    Value* todo = get(todo_);
    set(todo_, builder_.CreateAnd(todo, builder_.CreateSub(todo, constant(1))));
    SwitchInst* choice =
        builder_.CreateSwitch(builder_.CreateBinaryIntrinsic(Intrinsic::cttz, todo, builder_.getTrue()), loops.front());
    for (size_t index = 1; index < loops.size(); ++index) choice->addCase(builder_.getInt32(index), loops[index]);
  }

  void end_round(BasicBlock* round) {
    leave_if(builder_.CreateIsNotNull(get(polled_)), [&] {
      for (const auto& [index, variable] : enumerate(kept())) write(get(variable), keeping_place(index));
      builder_.CreateRet(constant(0));
    });
    leave_if(builder_.CreateIsNotNull(get(ready_)), [&] { builder_.CreateBr(round); });
    leave_if(builder_.CreateIsNull(get(arrived_)), [&] { builder_.CreateRet(constant(1)); });
    set(ready_, get(arrived_));
    set(arrived_, constant(0));
    set(phase_, builder_.CreateXor(get(phase_), kPhase));
    count_votes();
    builder_.CreateBr(round);
  }

  void count_votes() {
    Value* votes = builder_.context_field(offsetof(BlockContext, barrier_votes));
    write(read(votes), builder_.context_field(offsetof(BlockContext, barrier_result)));
    write(constant(0), votes);
  }

  void run_apart(BasicBlock* picked) {
    for (AllocaInst** variable : {&phase_, &ready_, &arrived_, &todo_, &polled_}) {
      *variable = builder_.new_variable(builder_.getInt32Ty());
    }
    record_stops();
    BasicBlock* round = builder_.new_block("round");
    BasicBlock* pick = builder_.new_block("pick");
    begin(round);
    builder_.SetInsertPoint(round);
    set(todo_, get(ready_));
    set(ready_, constant(0));
    builder_.CreateBr(pick);
    pick_loop(pick, picked);
    builder_.SetInsertPoint(picked);
    leave_if(builder_.CreateIsNotNull(get(todo_)), [&] { builder_.CreateBr(pick); });
    end_round(round);
  }

  void run_in_step(BasicBlock* picked) {
    AllocaInst* point = builder_.new_variable(builder_.getInt32Ty());
    AllocaInst* next = builder_.new_variable(builder_.getInt32Ty());
    for (const auto& [index, suspension] : enumerate(suspensions_)) {
      builder_.SetInsertPoint(suspension.from->getTerminator());
      set(next, constant(index + 1));
    }
    builder_.SetInsertPoint(loop_.end->getTerminator());
    set(next, constant(kFinished));
    SmallVector<AllocaInst*> common;
    builder_.SetInsertPoint(turn()->getTerminator());
    for (AllocaInst* own : own_) {
      common.push_back(builder_.new_variable(own->getAllocatedType()));
      set(own, get(common.back()));
    }

    BasicBlock* pick = builder_.new_block("pick");
    reopen(&function_.getEntryBlock());
    set(point, constant(0));
    write(constant(0), builder_.context_field(offsetof(BlockContext, barrier_votes)));
    builder_.CreateBr(pick);
    const Blocks loops = make_loops(picked, [&] { return get(point); });
    BasicBlock* finished = builder_.new_block();
    builder_.SetInsertPoint(finished);
    builder_.CreateRet(constant(1));
    builder_.SetInsertPoint(pick);
    SwitchInst* choice = builder_.CreateSwitch(get(point), finished);
    for (const auto& [region, loop] : enumerate(loop_of_)) choice->addCase(builder_.getInt32(region), loops[loop]);

    builder_.SetInsertPoint(picked);
    set(point, get(next));
    for (const auto& [own, shared] : zip_equal(own_, common)) set(shared, get(own));
    if (any_of(suspensions_, [](const Suspension& each) { return each.votes; })) count_votes();
    builder_.CreateBr(pick);
  }

  GangBuilder& builder_;
  Function& function_;
  const GangLoop& loop_;
  ArrayRef<Suspension> suspensions_;
  const Gangs& gangs_;
  /// Each region's first block.
  SmallVector<BasicBlock*> starts_;
  /// Each loop's regions, and each region's loop.
  SmallVector<SmallVector<size_t, 2>> regions_;
  SmallVector<size_t> loop_of_;
  bool in_step_ = false;
  /// The running gang's copies of what gangs that are in step have in common.
  SmallVector<AllocaInst*> own_;
  Value* points_ = nullptr;
  Value* point_ = nullptr;
  AllocaInst* phase_ = nullptr;
  // The loops that have gangs to run in the next round, after the barrier, and in the rest of this round.
  AllocaInst* ready_ = nullptr;
  AllocaInst* arrived_ = nullptr;
  AllocaInst* todo_ = nullptr;
  /// A gang found that what it waits for has not happened.
  AllocaInst* polled_ = nullptr;
};

}  // namespace

uint32_t run_in_rounds(GangBuilder& builder, const GangLoop& loop, ArrayRef<Suspension> suspensions,
                       const Gangs& gangs) {
  return Rounds(builder, loop, suspensions, gangs).run();
}

}  // namespace lockstep::simd
