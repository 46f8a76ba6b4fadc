// No value lives in a register from one block to the next, so any lanes can start at any block.
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/simd/schedule/schedules.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Warp;

/// The most instructions that are repeated in each block to keep a value's shape known there.
constexpr int kRecomputeBudget = 24;

/// The slots that are fields of abi::Warp, with their offsets.
using WarpFields = DenseMap<Value*, size_t>;

/// Turns barriers and warp operations into stores of their operands, a yield, and a load of their result. A warp
/// operation also stays before those, as a short cut, unless an observer must hear of it from the scheduler.
WarpFields lower_exchanges(Function& kernel) {
  const bool observed = !calls_of(kernel, Primitive::Observe).empty();
  WarpFields fields;
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  const auto field = [&](Type* type, size_t offset) {
    AllocaInst* slot = builder.CreateAlloca(type);
    fields[slot] = offset;
    return slot;
  };
  AllocaInst* key = field(builder.getInt32Ty(), offsetof(Warp, key));
  AllocaInst* value = field(builder.getInt64Ty(), offsetof(Warp, value));
  AllocaInst* detail = field(builder.getInt32Ty(), offsetof(Warp, detail));
  AllocaInst* result = field(builder.getInt32Ty(), offsetof(Warp, result));

  for (Instruction* instruction : SmallVector<Instruction*>(make_pointer_range(instructions(kernel)))) {
    builder.SetInsertPoint(instruction);
    const auto exchange = exchange_of(builder, *instruction);
    if (!exchange) continue;
    if (is_warp_sync(*instruction) && !observed) builder.Insert(instruction->clone());
    builder.CreateStore(exchange->key, key);
    builder.CreateStore(exchange->value, value);
    builder.CreateStore(exchange->detail, detail);
    ir::call(builder, Primitive::Yield, {builder.getInt32(static_cast<uint32_t>(exchange->stop))});
    instruction->getParent()->splitBasicBlock(instruction);
    builder.SetInsertPoint(instruction);
    if (!instruction->use_empty()) instruction->replaceAllUsesWith(builder.CreateLoad(builder.getInt32Ty(), result));
    instruction->eraseFromParent();
  }
  return fields;
}

/// It follows from where the thread is and from the kernel's arguments.
bool is_recomputable(Value* value, int& budget) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return true;
  if (--budget < 0 || isa<PHINode, AllocaInst, ExtractElementInst>(instruction)) return false;
  const auto access = access_of(*instruction);
  const bool reads_argument = access && access->space() == abi::Space::Param;
  if (instruction->mayReadOrWriteMemory() && !reads_argument) return false;
  return all_of(instruction->operands(), [&](Value* operand) { return is_recomputable(operand, budget); });
}

Value* recompute(Value* value, BasicBlock::iterator before, DenseMap<Value*, Value*>& copies) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return value;
  if (Value* copy = copies.lookup(value)) return copy;
  Instruction* copy = instruction->clone();
  for (Use& operand : copy->operands()) operand.set(recompute(operand, before, copies));
  copy->insertBefore(before);
  return copies[value] = copy;
}

/// A pointer or a quad has no slot, so it is built next to its access, wherever LLVM has hoisted it to.
void sink_access_parts(Instruction& user) {
  for (Use& operand : user.operands()) {
    auto* part = dyn_cast<Instruction>(operand);
    if (!isa_and_present<IntToPtrInst, InsertElementInst>(part)) continue;
    if (part->getParent() != user.getParent()) part->moveBefore(user.getIterator());
    sink_access_parts(*part);
  }
}

/// Leaves only slots, which hold a value per lane, to carry values between blocks.
void isolate_blocks(Function& kernel) {
  const auto all = [&] { return SmallVector<Instruction*>(make_pointer_range(instructions(kernel))); };
  for (Instruction* instruction : all()) {
    if (access_of(*instruction)) sink_access_parts(*instruction);
    if (auto* phi = dyn_cast<PHINode>(instruction)) {
      if (Value* only = phi->hasConstantValue()) phi->replaceAllUsesWith(only);
      DemotePHIToStack(phi);
    }
  }
  for (BasicBlock& block : kernel) {
    DenseMap<Value*, Value*> copies;
    const BasicBlock::iterator start = block.begin();
    for (Instruction& user : make_range(start, block.end())) {
      for (Use& operand : user.operands()) {
        auto* value = dyn_cast<Instruction>(operand);
        int budget = kRecomputeBudget;
        if (value && value->getParent() != &block && is_recomputable(value, budget)) {
          operand.set(recompute(value, start, copies));
        }
      }
    }
  }
  for (Instruction* instruction : all()) {
    if (!isa<AllocaInst>(instruction) && instruction->isUsedOutsideOfBlock(instruction->getParent())) {
      DemoteRegToStack(*instruction);
    }
  }
}

class WarpStepper {
 public:
  WarpStepper(Function& kernel, const Divergence& divergence, const Gangs& gangs, const Options& options,
              WarpFields fields)
      : order_(divergence.order()),
        divergence_(divergence),
        widener_(kernel, divergence, gangs.variant, options),
        builder_(widener_.builder),
        fields_(std::move(fields)) {}

  Scheduled run(uint32_t warps) {
    uint32_t frame_bytes = 0;
    for (Instruction& instruction : *order_.blocks().front()) {
      auto* slot = dyn_cast<AllocaInst>(&instruction);
      if (!slot || fields_.contains(slot)) continue;
      offsets_[slot] = frame_bytes;
      frame_bytes += slot->getDataLayout().getTypeStoreSize(slot_type(slot->getAllocatedType()));
    }
    frame_bytes = alignTo(frame_bytes, kVectorAlign);

    widener_.row = builder_.getInt32(0);
    widener_.column = read(offsetof(Warp, index));
    widener_.mask = read(offsetof(Warp, mask));
    limit_ = read(offsetof(Warp, limit));
    frame_ = builder_.CreatePtrAdd(builder_.load_context(builder_.getPtrTy(), offsetof(abi::BlockContext, frames)),
                                   builder_.CreateMul(widener_.column, builder_.getInt32(frame_bytes)));
    for (BasicBlock* block : order_.blocks()) starts_.push_back(builder_.new_block(block->getName()));
    SwitchInst* entry = builder_.CreateSwitch(read(offsetof(Warp, position)), starts_.front());
    for (auto [position, start] : drop_begin(enumerate(starts_))) entry->addCase(builder_.getInt32(position), start);
    for (BasicBlock* block : order_.blocks()) emit(*block);
    return {warps * frame_bytes, std::move(widener_.notes), widener_.tally_bytes};
  }

 private:
  Value* read(size_t field) {
    return builder_.in_state(builder_.CreateLoad(builder_.getInt32Ty(), builder_.at(builder_.warp(), field)));
  }

  void write(size_t field, Value* value) {
    builder_.in_state(builder_.CreateStore(value, builder_.at(builder_.warp(), field)));
  }

  Type* slot_type(Type* type) {
    return type->isIntegerTy(1) ? static_cast<Type*>(builder_.getInt32Ty()) : builder_.vector_of(type);
  }

  Value* slot_address(Value* slot) {
    return fields_.contains(slot) ? builder_.at(builder_.warp(), fields_[slot]) : builder_.at(frame_, offsets_[slot]);
  }

  Value* load_slot(Type* type, Value* slot) {
    return builder_.in_state(builder_.CreateAlignedLoad(slot_type(type), slot_address(slot), kUnaligned));
  }

  void store_slot(Value* value, Value* slot) {
    Value* lanes = value->getType()->isIntegerTy(1) ? widener_.values.mask(value) : widener_.values.vector(value);
    Value* old = load_slot(value->getType(), slot);
    Value* merged = builder_.blend(widener_.mask, lanes, old);
    builder_.in_state(builder_.CreateAlignedStore(merged, getLoadStorePointerOperand(old), kUnaligned));
  }

  void emit(BasicBlock& block) {
    builder_.SetInsertPoint(starts_[order_.position(&block)]);
    widener_.values.forget_flags();
    for (Instruction& instruction : block) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      Value* slot = dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(&instruction));
      if (slot && isa<LoadInst>(instruction)) {
        widener_.values.set(&instruction, load_slot(instruction.getType(), slot));
      } else if (slot) {
        store_slot(instruction.getOperand(0), slot);
      } else if (is(&instruction, Primitive::Yield)) {
        pending_stop_ = ir::constant_argument<abi::Stop>(cast<CallInst>(instruction), 0);
      } else if (is_warp_sync(instruction)) {
        emit_short_cut(cast<CallInst>(instruction));
      } else if (isa<ReturnInst>(instruction)) {
        stop(abi::Stop::Exit, &block);
      } else if (auto* branch = dyn_cast<BranchInst>(&instruction)) {
        emit_branch(*branch);
      } else if (!isa<AllocaInst>(instruction)) {
        widener_.widen(instruction);
      }
    }
  }

  /// Where all the lanes that the operation names are here, none has to wait, and it needs no scheduler.
  void emit_short_cut(CallInst& operation) {
    Value* members = widener_.values.vector(operation.getArgOperand(0));
    Value* absent = builder_.CreateAnd(members, builder_.splat(builder_.CreateNot(widener_.mask)));
    Value* waiting = builder_.CreateAnd(builder_.to_mask(builder_.CreateIsNotNull(absent)), widener_.mask);
    BasicBlock* together = builder_.new_block();
    BasicBlock* apart = builder_.new_block();
    builder_.CreateCondBr(builder_.CreateIsNull(waiting), together, apart);
    builder_.SetInsertPoint(together);
    widener_.widen(operation);
    if (!operation.getType()->isVoidTy()) {
      const auto is_result = [](const auto& field) { return field.second == offsetof(Warp, result); };
      store_slot(&operation, find_if(fields_, is_result)->first);
    }
    builder_.CreateBr(jump_to(operation.getParent()->getSingleSuccessor()));
    builder_.SetInsertPoint(apart);
  }

  void stop(abi::Stop reason, BasicBlock* at) {
    write(offsetof(Warp, stop), builder_.getInt32(static_cast<uint32_t>(reason)));
    write(offsetof(Warp, position), builder_.getInt32(order_.position(at)));
    builder_.CreateRet(builder_.getInt32(0));
  }

  /// A block that takes all the lanes to `target`.
  BasicBlock* jump_to(BasicBlock* target) {
    BasicBlock*& jump = jumps_[target];
    if (jump) return jump;
    const IRBuilderBase::InsertPointGuard guard(builder_);
    const unsigned position = order_.position(target);
    BasicBlock* give_way = builder_.new_block();
    builder_.SetInsertPoint(jump = builder_.new_block());
    builder_.CreateCondBr(builder_.CreateICmpULT(builder_.getInt32(position), limit_), starts_[position], give_way);
    builder_.SetInsertPoint(give_way);
    stop(abi::Stop::Jump, target);
    return jump;
  }

  void emit_branch(BranchInst& branch) {
    if (pending_stop_) return stop(*std::exchange(pending_stop_, std::nullopt), branch.getSuccessor(0));
    BasicBlock* taken = jump_to(branch.getSuccessor(0));
    if (branch.isUnconditional()) {
      builder_.CreateBr(taken);
      return;
    }
    BasicBlock* other = jump_to(branch.getSuccessor(1));
    if (!divergence_.is_divergent(branch.getParent())) {
      builder_.CreateCondBr(widener_.values.scalar(branch.getCondition()), taken, other);
      return;
    }
    Value* lanes = builder_.CreateAnd(widener_.values.mask(branch.getCondition()), widener_.mask);
    BasicBlock* not_all = builder_.new_block();
    BasicBlock* parted = builder_.new_block();
    builder_.CreateCondBr(builder_.CreateICmpEQ(lanes, widener_.mask), taken, not_all);
    builder_.SetInsertPoint(not_all);
    builder_.CreateCondBr(builder_.CreateIsNull(lanes), other, parted);
    builder_.SetInsertPoint(parted);
    write(offsetof(Warp, diverted), lanes);
    write(offsetof(Warp, diverted_position), builder_.getInt32(order_.position(branch.getSuccessor(0))));
    stop(abi::Stop::Jump, branch.getSuccessor(1));
  }

  const BlockOrder& order_;
  const Divergence& divergence_;
  Widener widener_;
  GangBuilder& builder_;
  WarpFields fields_;
  DenseMap<const Value*, uint32_t> offsets_;
  std::vector<BasicBlock*> starts_;
  DenseMap<BasicBlock*, BasicBlock*> jumps_;
  Value* frame_ = nullptr;
  Value* limit_ = nullptr;
  /// The block has yielded, so its branch, which is unconditional, stops.
  std::optional<abi::Stop> pending_stop_;
};

}  // namespace

Scheduled schedule_dynamically(Function& kernel, const Gangs& gangs, const Options& options) {
  WarpFields fields = lower_exchanges(kernel);
  isolate_blocks(kernel);
  const Divergence divergence(kernel, gangs.width, options);
  Scheduled scheduled = WarpStepper(kernel, divergence, gangs, options, std::move(fields)).run(gangs.max_gangs());
  kernel.eraseFromParent();
  return scheduled;
}

}  // namespace lockstep::simd
