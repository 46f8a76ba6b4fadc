#include "compiler/simd/schedule/frames.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/simd/analysis/liveness.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// Recomputing a value may take this many instructions. Keeping it takes a store and a load.
constexpr int kRecomputeBudget = 6;
/// Each is a phi wherever regions meet.
constexpr size_t kMaxCommonValues = 12;

class FrameBuilder {
 public:
  FrameBuilder(GangBuilder& builder, Instruction* frame)
      : builder_(builder), frame_(frame), dominators_(builder.function()) {}

  Frames run(ArrayRef<BasicBlock*> resumes, function_ref<bool(const Instruction&)> is_common) {
    const BlockSet stops(from_range, resumes);
    SmallVector<Instruction*> cheap, common;
    for (Instruction& value : instructions(builder_.function())) {
      if (is_outside(&value) || !value.isUsedOutsideOfBlock(value.getParent())) continue;
      BlockSet live = live_in_blocks(value);
      if (none_of(live, [&](const BasicBlock* block) { return stops.contains(block); })) continue;
      if (int budget = kRecomputeBudget; is_cheap(&value, budget)) {
        cheap.push_back(&value);
      } else if (common.size() < kMaxCommonValues && !value.getType()->isVectorTy() && is_common(value)) {
        common.push_back(&value);
      } else {
        kept_[&value] = {std::move(live), slots_.size()};
        slots_.push_back({{&value}});
      }
    }
    if (builder_.options().enabled(Optimization::ShareSlots)) share_slots();
    Frames frames = {place_slots(), {}};

    for (Instruction* value : cheap) replace_distant_uses(*value, [&] { return recompute(value); });
    for (Instruction* value : common) frames.common.push_back(move_to_variable(value));
    for (auto& [value, kept] : kept_) drop_copies(value);
    for (auto& [value, kept] : kept_) move_to_slot(value);
    for (PHINode* phi : in_memory_) store_on_edges(*phi);
    for (PHINode* phi : in_memory_) phi->eraseFromParent();
    return frames;
  }

 private:
  struct Kept {
    BlockSet live;
    size_t slot;
  };

  struct Slot {
    SmallVector<Instruction*, 2> values;
    uint32_t offset = 0;
  };

  bool is_outside(const Value* value) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    return !instruction || dominators_.dominates(instruction->getParent(), frame_->getParent());
  }

  /// Counts only the instructions that differ between gangs: LLVM hoists the others out of the loop over them.
  bool is_cheap(const Value* value, int& budget, unsigned depth = 8) const {
    if (is_outside(value)) return true;
    const auto* instruction = cast<Instruction>(value);
    const bool repeatable = instruction->hasMetadata(LLVMContext::MD_invariant_load) ||
                            (!instruction->mayReadOrWriteMemory() && !isa<PHINode, FreezeInst>(instruction) &&
                             isSafeToSpeculativelyExecute(instruction));
    if (!repeatable || depth == 0) return false;
    if (!all_of(instruction->operands(), [&](const Value* operand) { return is_cheap(operand, budget, depth - 1); })) {
      return false;
    }
    return !depends_on_gang(instruction) || --budget >= 0;
  }

  bool depends_on_gang(const Value* value) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return false;
    if (is_outside(instruction)) return instruction->getParent() == frame_->getParent();
    return any_of(instruction->operands(), [&](const Value* operand) { return depends_on_gang(operand); });
  }

  Value* recompute(Value* value) {
    if (is_outside(value)) return value;
    Instruction* copy = cast<Instruction>(value)->clone();
    for (Use& operand : copy->operands()) operand.set(recompute(operand));
    return builder_.Insert(copy);
  }

  /// `value` is still needed just after `other` is defined.
  bool outlives(Instruction* value, Instruction* other) const {
    const BlockSet& live = kept_.find(value)->second.live;
    BasicBlock* block = other->getParent();
    if (value->getParent() == block) {
      if (isa<PHINode>(value) && isa<PHINode>(other)) return true;
      if (other->comesBefore(value)) return false;
    } else if (!live.contains(block)) {
      return false;
    }
    const auto needs_it = [&](const Use& use) {
      auto* user = cast<Instruction>(use.getUser());
      if (auto* phi = dyn_cast<PHINode>(user)) return phi->getIncomingBlock(use) == block;
      return user->getParent() == block && other->comesBefore(user);
    };
    return any_of(value->uses(), needs_it) ||
           any_of(successors(block), [&](BasicBlock* next) { return live.contains(next); });
  }

  /// Gives a phi the slot of its inputs where it can, so that values carried round a loop are not copied.
  void share_slots() {
    for (auto& [value, kept] : kept_) {
      auto* phi = dyn_cast<PHINode>(value);
      if (!phi) continue;
      for (Value* input : phi->incoming_values()) {
        const auto* other = kept_.find(dyn_cast<Instruction>(input));
        if (other != kept_.end() && other->second.slot != kept.slot) merge_if_apart(kept.slot, other->second.slot);
      }
    }
  }

  void merge_if_apart(size_t into, size_t from) {
    for (Instruction* a : slots_[into].values) {
      if (any_of(slots_[from].values, [&](Instruction* b) { return outlives(a, b) || outlives(b, a); })) return;
    }
    for (Instruction* value : slots_[from].values) kept_[value].slot = into;
    slots_[into].values.append(slots_[from].values);
    slots_[from].values.clear();
  }

  uint64_t size_of(const Value* value) const {
    return PowerOf2Ceil(builder_.function().getDataLayout().getTypeStoreSize(value->getType()));
  }

  Align align_of(const Value* value) const { return std::min(Align(size_of(value)), kVectorAlign); }

  uint32_t place_slots() {
    SmallVector<Slot*> used;
    for (Slot& slot : slots_) {
      if (!slot.values.empty()) used.push_back(&slot);
    }
    sort(used, [&](Slot* a, Slot* b) {
      return std::pair(size_of(a->values.front()), b) > std::pair(size_of(b->values.front()), a);
    });
    uint32_t bytes = 0;
    for (Slot* slot : used) {
      slot->offset = bytes;
      bytes += size_of(slot->values.front());
    }
    return used.empty() ? 0 : alignTo(bytes, align_of(used.front()->values.front()));
  }

  Value* address_of(Instruction* value) { return builder_.at(frame_, slots_[kept_[value].slot].offset); }

  Value* load(Instruction* value) {
    return builder_.in_state(builder_.CreateAlignedLoad(value->getType(), address_of(value), align_of(value)));
  }

  void store(Value* stored, Instruction* value) {
    builder_.in_state(builder_.CreateAlignedStore(stored, address_of(value), align_of(value)));
  }

  /// Replaces the uses in other blocks, or in all, by what `make` builds before the first use in each.
  void replace_distant_uses(Instruction& value, function_ref<Value*()> make, bool everywhere = false) {
    MapVector<BasicBlock*, SmallVector<Use*, 2>> uses;
    const auto position = [](Use* use) {
      auto* phi = dyn_cast<PHINode>(use->getUser());
      return phi ? phi->getIncomingBlock(*use)->getTerminator() : cast<Instruction>(use->getUser());
    };
    for (Use& use : value.uses()) {
      BasicBlock* block = position(&use)->getParent();
      if (everywhere || block != value.getParent()) uses[block].push_back(&use);
    }
    for (auto& [block, in_block] : uses) {
      builder_.SetInsertPoint(
          position(*min_element(in_block, [&](Use* a, Use* b) { return position(a)->comesBefore(position(b)); })));
      Value* replacement = make();
      for (Use* use : in_block) use->set(replacement);
    }
  }

  /// A phi that shares a slot lives only in memory, and needs nothing from an input that is already there.
  void drop_copies(Instruction* value) {
    auto* phi = dyn_cast<PHINode>(value);
    const size_t slot = kept_[value].slot;
    if (!phi || slots_[slot].values.size() == 1) return;
    in_memory_.insert(phi);
    for (Use& input : phi->incoming_values()) {
      if (is_contained(slots_[slot].values, input.get())) input.set(PoisonValue::get(phi->getType()));
    }
  }

  void move_to_slot(Instruction* value) {
    const bool in_memory = in_memory_.contains(dyn_cast<PHINode>(value));
    replace_distant_uses(*value, [&] { return load(value); }, in_memory);
    if (in_memory) return;
    builder_.SetInsertPoint(*value->getInsertionPointAfterDef());
    store(value, value);
  }

  AllocaInst* move_to_variable(Instruction* value) {
    AllocaInst* variable = builder_.new_variable(value->getType());
    replace_distant_uses(*value, [&] { return builder_.CreateLoad(value->getType(), variable); });
    builder_.SetInsertPoint(*value->getInsertionPointAfterDef());
    builder_.CreateStore(value, variable);
    return variable;
  }

  void store_on_edges(PHINode& phi) {
    for (BasicBlock* from : SmallVector<BasicBlock*>(phi.blocks())) {
      Value* input = phi.getIncomingValueForBlock(from);
      if (isa<UndefValue>(input)) continue;
      if (!from->getSingleSuccessor()) from = SplitBlockPredecessors(phi.getParent(), {from}, "");
      builder_.SetInsertPoint(from->getTerminator());
      store(input, &phi);
    }
  }

  GangBuilder& builder_;
  Instruction* frame_;
  DominatorTree dominators_;
  MapVector<Instruction*, Kept> kept_;
  std::vector<Slot> slots_;
  SetVector<PHINode*> in_memory_;
};

}  // namespace

Frames keep_in_frame(GangBuilder& builder, ArrayRef<BasicBlock*> resumes, Instruction* frame,
                     function_ref<bool(const Instruction&)> is_common) {
  return FrameBuilder(builder, frame).run(resumes, is_common);
}

}  // namespace lockstep::simd
