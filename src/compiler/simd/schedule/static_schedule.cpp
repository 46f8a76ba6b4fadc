// The loop over a block's gangs.
#include "compiler/simd/schedule/regions.h"
#include "compiler/simd/schedule/schedules.h"
#include "compiler/simd/schedule/variables.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::BlockContext;

Value* count_columns(GangBuilder& builder, const Gangs& gangs) {
  const auto field = [&](size_t offset) { return builder.load_context(builder.getInt32Ty(), offset); };
  Value* lanes = nullptr;
  if (gangs.max_blocks > gangs.block_step()) {
    lanes = builder.CreateMul(field(offsetof(BlockContext, block_count)), builder.getInt32(gangs.pitch));
  } else if (!gangs.knows_block()) {
    lanes = builder.getInt32(1);
    for (size_t axis = 0; axis < 3; ++axis) {
      lanes = builder.CreateMul(lanes, field(offsetof(BlockContext, block_size) + axis * sizeof(uint32_t)));
    }
  } else {
    return builder.getInt32(gangs.max_columns());
  }
  return builder.CreateUDiv(builder.CreateAdd(lanes, builder.getInt32(gangs.width - 1)), builder.getInt32(gangs.width));
}

BasicBlock* continue_in(GangBuilder& builder, BasicBlock* block) {
  builder.CreateBr(block);
  builder.SetInsertPoint(block);
  return block;
}

PHINode* open_counter(GangBuilder& builder, const char* name) {
  BasicBlock* before = builder.GetInsertBlock();
  continue_in(builder, builder.new_block(name));
  PHINode* counter = builder.CreatePHI(builder.getInt32Ty(), 2);
  counter->addIncoming(builder.getInt32(0), before);
  return counter;
}

void close_counter(GangBuilder& builder, PHINode* counter, Value* limit) {
  Value* next = builder.CreateNUWAdd(counter, builder.getInt32(1));
  counter->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* after = builder.new_block();
  builder.CreateCondBr(builder.CreateICmpULT(next, limit), counter->getParent(), after);
  builder.SetInsertPoint(after);
}

}  // namespace

Scheduled schedule_statically(Function& kernel, const Divergence& divergence, const Gangs& gangs,
                              const Options& options) {
  Widener widener(kernel, divergence, gangs.variant, options);
  GangBuilder& builder = widener.builder;
  widener.deferral = plan_deferral(kernel, divergence.order(), options);
  widener.streams = Streams(kernel, divergence.order(), options);
  GangLoop loop{};
  loop.columns = count_columns(builder, gangs);
  loop.before = continue_in(builder, builder.new_block("gangs"));
  widener.row = loop.row = open_counter(builder, "row");
  widener.column = loop.column = open_counter(builder, "gang");
  continue_in(builder, builder.new_block("start"));

  loop.end = builder.new_block("gang.end");
  const std::vector<Suspension> suspensions = linearize(widener, divergence, gangs, loop.end);

  builder.SetCurrentDebugLocation(DebugLoc());
  builder.SetInsertPoint(loop.end);
  loop.next = continue_in(builder, builder.new_block("gang.next"));
  close_counter(builder, loop.column, loop.columns);
  close_counter(builder, loop.row, builder.getInt32(gangs.rows()));
  loop.after = builder.GetInsertBlock();
  builder.CreateRet(builder.getInt32(1));
  promote_variables(builder.function());

  Scheduled scheduled{.notes = std::move(widener.notes), .tally_bytes = widener.tally_bytes};
  if (!suspensions.empty()) scheduled.frame_bytes = run_in_rounds(builder, loop, suspensions, gangs);
  return scheduled;
}

}  // namespace lockstep::simd
