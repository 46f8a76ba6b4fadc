// The loop over a block's gangs. With barriers or yields it goes round several times, and each gang goes on from where
// it stopped.
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "ir/passes.h"
#include "simd/linearize.h"
#include "simd/regions.h"
#include "simd/schedules.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::BlockContext;

// A gang's resume point is 0 at the start, and then the number of a suspension.
constexpr uint32_t kAtBarrier = 1U << 30;
constexpr uint32_t kFinished = 1U << 29;

// What some gang did in the current round.
constexpr uint32_t kSawBarrier = 1;
constexpr uint32_t kSawYield = 2;
constexpr uint32_t kSawPoll = 4;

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

class GangLoop {
 public:
  GangLoop(Function& kernel, const Divergence& divergence, const Gangs& gangs, const Options& options)
      : divergence_(divergence),
        gangs_(gangs),
        widener_(kernel, divergence, gangs.variant, options),
        builder_(widener_.builder) {}

  Scheduled run() {
    open_loop();
    BasicBlock* end = builder_.new_block("gang.end");
    const std::vector<Suspension> suspensions = linearize(widener_, divergence_, end);
    builder_.SetCurrentDebugLocation(DebugLoc());
    builder_.SetInsertPoint(end);
    close_loop();
    ir::run_passes(builder_.function(), "mem2reg");
    if (suspensions.empty()) return {0, std::move(widener_.notes)};
    const uint32_t frame_bytes = add_rounds(suspensions, end);
    return {frame_bytes, std::move(widener_.notes)};
  }

 private:
  Value* constant(uint32_t value) { return builder_.getInt32(value); }

  Value* count_columns() {
    const auto field = [&](size_t offset) { return builder_.load_context(builder_.getInt32Ty(), offset); };
    Value* lanes = nullptr;
    if (gangs_.max_blocks > gangs_.block_step()) {
      lanes = builder_.CreateMul(field(offsetof(BlockContext, block_count)), constant(gangs_.pitch));
    } else if (!gangs_.knows_block()) {
      lanes = constant(1);
      for (size_t axis = 0; axis < 3; ++axis) {
        lanes = builder_.CreateMul(lanes, field(offsetof(BlockContext, block_size) + axis * sizeof(uint32_t)));
      }
    } else {
      return constant(gangs_.max_columns());
    }
    return builder_.CreateUDiv(builder_.CreateAdd(lanes, constant(gangs_.width - 1)), constant(gangs_.width));
  }

  PHINode* open_counter(BasicBlock* header) {
    BasicBlock* before = builder_.GetInsertBlock();
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* counter = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    counter->addIncoming(constant(0), before);
    return counter;
  }

  void close_counter(PHINode* counter, Value* limit) {
    Value* next = builder_.CreateNUWAdd(counter, constant(1));
    counter->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = builder_.new_block();
    builder_.CreateCondBr(builder_.CreateICmpULT(next, limit), counter->getParent(), after);
    builder_.SetInsertPoint(after);
  }

  void continue_in(BasicBlock* block) {
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
  }

  void open_loop() {
    columns_ = count_columns();
    continue_in(round_ = builder_.new_block("round"));
    widener_.row = row_ = open_counter(builder_.new_block("row"));
    widener_.column = column_ = open_counter(builder_.new_block("gang"));
    continue_in(builder_.new_block("start"));
  }

  void close_loop() {
    continue_in(next_ = builder_.new_block("gang.next"));
    close_counter(column_, columns_);
    close_counter(row_, constant(gangs_.rows()));
    round_end_ = builder_.GetInsertBlock();
    builder_.CreateRet(constant(1));
  }

  Value* read(Value* pointer) { return builder_.in_state(builder_.CreateLoad(builder_.getInt32Ty(), pointer)); }
  void write(Value* value, Value* pointer) { builder_.in_state(builder_.CreateStore(value, pointer)); }

  void record(Value* seen) {
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(builder_.getInt32Ty(), seen_), seen), seen_);
  }

  /// Opens the block again in place of its terminator.
  void reopen(BasicBlock* block) {
    block->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(block);
  }

  /// The frames start with the gangs' resume points.
  uint32_t add_rounds(const std::vector<Suspension>& suspensions, BasicBlock* end) {
    Function& function = builder_.function();
    SmallVector<BasicBlock*> resumes;
    for (const Suspension& suspension : suspensions) resumes.push_back(suspension.resume);
    remove_dead_code(function);
    // A value that leaves an inner loop is then stored once, after the loop.
    ir::run_passes(function, "lcssa");

    const uint32_t points_bytes = alignTo(gangs_.max_gangs() * sizeof(uint32_t), kVectorAlign);
    builder_.SetInsertPoint(function.getEntryBlock().getTerminator());
    points_ = builder_.load_context(builder_.getPtrTy(), offsetof(BlockContext, frames));
    BasicBlock* gang = column_->getParent();
    builder_.SetInsertPoint(gang->getTerminator());
    Value* index =
        builder_.CreateZExt(builder_.CreateAdd(builder_.CreateMul(row_, columns_), column_), builder_.getInt64Ty());
    Value* point = builder_.CreateGEP(builder_.getInt32Ty(), points_, index);
    auto* offset = builder_.Insert(BinaryOperator::CreateMul(index, builder_.getInt64(0)));
    const uint32_t frame_bytes = keep_in_frame(
        builder_, resumes, cast<Instruction>(builder_.CreatePtrAdd(builder_.at(points_, points_bytes), offset)));
    offset->setOperand(1, builder_.getInt64(frame_bytes));
    builder_.SetCurrentDebugLocation(DebugLoc());

    has_yields_ = any_of(suspensions, [](const Suspension& each) { return each.stop != abi::Stop::Barrier; });
    seen_ = builder_.new_variable(builder_.getInt32Ty());
    begin_rounds();
    dispatch(suspensions, point, end);
    end_round();
    return points_bytes + gangs_.max_gangs() * frame_bytes;
  }

  void begin_rounds() {
    reopen(&builder_.function().getEntryBlock());
    const auto from_the_start = [&] {
      Value* bytes = builder_.CreateMul(columns_, constant(gangs_.rows() * sizeof(uint32_t)));
      builder_.CreateMemSet(points_, builder_.getInt8(0), bytes, kVectorAlign);
      write(constant(0), builder_.context_field(offsetof(BlockContext, barrier_votes)));
    };
    Value* resumed = read(builder_.context_field(offsetof(BlockContext, resumed)));
    builder_.branch(builder_.CreateIsNull(resumed), GangBuilder::Odds::Likely, from_the_start, [] {});
    builder_.CreateBr(round_);
    builder_.SetInsertPoint(round_->getTerminator());
    builder_.CreateStore(constant(0), seen_);
  }

  void dispatch(const std::vector<Suspension>& suspensions, Value* point, BasicBlock* end) {
    BasicBlock* gang = column_->getParent();
    BasicBlock* start = gang->getSingleSuccessor();
    reopen(gang);
    Value* number = read(point);
    BasicBlock* idle = builder_.new_block("idle");
    SwitchInst* choice = builder_.CreateSwitch(number, idle);
    choice->addCase(builder_.getInt32(0), start);
    builder_.SetInsertPoint(idle);
    if (has_yields_)
      record(builder_.CreateSelect(builder_.CreateICmpUGE(number, constant(kAtBarrier)), constant(kSawBarrier),
                                   constant(0)));
    builder_.CreateBr(next_);

    for (const auto& [index, suspension] : enumerate(suspensions)) {
      const uint32_t resume_number = index + 1;
      const bool barrier = suspension.stop == abi::Stop::Barrier;
      choice->addCase(builder_.getInt32(resume_number), suspension.resume);
      reopen(suspension.from);
      // Where every round ends at a barrier, nothing need hold a gang back.
      write(constant(barrier && has_yields_ ? resume_number | kAtBarrier : resume_number), point);
      record(constant(barrier ? kSawBarrier : suspension.stop == abi::Stop::Poll ? kSawPoll : kSawYield));
      builder_.CreateBr(next_);
    }
    builder_.SetInsertPoint(end->getTerminator());
    write(constant(kFinished), point);
  }

  void end_round() {
    reopen(round_end_);
    Value* seen = builder_.CreateLoad(builder_.getInt32Ty(), seen_);
    const auto leave_if = [&](Value* condition, function_ref<void()> leave) {
      BasicBlock* taken = builder_.new_block();
      BasicBlock* rest = builder_.new_block();
      builder_.CreateCondBr(condition, taken, rest);
      builder_.SetInsertPoint(taken);
      leave();
      builder_.SetInsertPoint(rest);
    };
    leave_if(builder_.CreateIsNull(seen), [&] { builder_.CreateRet(constant(1)); });
    if (has_yields_) {
      leave_if(builder_.CreateICmpUGE(seen, constant(kSawPoll)), [&] { builder_.CreateRet(constant(0)); });
      leave_if(builder_.CreateICmpUGE(seen, constant(kSawYield)), [&] { builder_.CreateBr(round_); });
      PHINode* gang = open_counter(builder_.new_block("release"));
      Value* point = builder_.CreateGEP(builder_.getInt32Ty(), points_, gang);
      write(builder_.CreateAnd(read(point), ~kAtBarrier), point);
      close_counter(gang, builder_.CreateMul(columns_, constant(gangs_.rows())));
    }
    Value* votes = builder_.context_field(offsetof(BlockContext, barrier_votes));
    write(read(votes), builder_.context_field(offsetof(BlockContext, barrier_result)));
    write(constant(0), votes);
    builder_.CreateBr(round_);
  }

  const Divergence& divergence_;
  const Gangs& gangs_;
  Widener widener_;
  GangBuilder& builder_;
  Value* columns_ = nullptr;
  Value* points_ = nullptr;
  AllocaInst* seen_ = nullptr;
  PHINode* row_ = nullptr;
  PHINode* column_ = nullptr;
  BasicBlock* round_ = nullptr;
  BasicBlock* next_ = nullptr;
  BasicBlock* round_end_ = nullptr;
  bool has_yields_ = false;
};

}  // namespace

Scheduled schedule_statically(Function& kernel, const Divergence& divergence, const Gangs& gangs,
                              const Options& options) {
  Scheduled scheduled = GangLoop(kernel, divergence, gangs, options).run();
  kernel.eraseFromParent();
  return scheduled;
}

}  // namespace lockstep::simd
