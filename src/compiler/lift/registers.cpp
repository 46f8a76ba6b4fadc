#include "compiler/lift/registers.h"

#include <llvm/ADT/DenseSet.h>

#include "compiler/lift/builder.h"

namespace lockstep::lift {

Registers::Registers(Builder& builder) : builder_(builder), entry_(builder.GetInsertBlock()), stretch_start_(entry_) {}

Value Registers::read(RegisterKey key, Type type) { return current(slots_[key], type).as(type); }

Value Registers::current(Slot& slot, Type type) {
  if (slot.stretch != stretch_) {
    slot.value = stretch_start_ == entry_ ? constant(builder_, type, 0) : load(slot, type);
    slot.stretch = stretch_;
  }
  return slot.value;
}

Value Registers::load(Slot& slot, Type type) {
  const llvm::DebugLoc location = builder_.getCurrentDebugLocation();
  const Builder::InsertPointGuard guard(builder_);
  const auto move_to_start_of = [&](llvm::BasicBlock* block) {
    builder_.SetInsertPoint(block, block->begin());
    builder_.SetCurrentDebugLocation(location);
  };
  if (!slot.home) {
    const bool holds_reals = slot.value.ir() && slot.value.came_from_real();
    slot.home_type = !holds_reals ? type : bits_of(type) == 32 ? Type::F32 : Type::F64;
    move_to_start_of(entry_);
    slot.home = builder_.CreateAlloca(builder_.type_for(slot.home_type));
    builder_.CreateStore(constant(builder_, slot.home_type, 0).ir(), slot.home);
  }
  // From there the value reaches the whole stretch, whatever branches an instruction makes inside it.
  move_to_start_of(stretch_start_);
  return {builder_, builder_.CreateLoad(slot.home->getAllocatedType(), slot.home), slot.home_type};
}

void Registers::write(RegisterKey key, Value value) {
  Slot& slot = slots_[key];
  if (changes_) changes_->push_back({key, current(slot, value.type()), value});
  slot.value = value;
  slot.stretch = stretch_;
  if (!slot.unpublished) unpublished_.push_back(&slot);
  slot.unpublished = true;
}

void Registers::publish() {
  for (Slot* slot : unpublished_) {
    publications_.push_back({slot, slot->value, builder_.GetInsertBlock()});
    slot->unpublished = false;
  }
  unpublished_.clear();
}

void Registers::enter_label() {
  stretch_start_ = builder_.GetInsertBlock();
  ++stretch_;
}

std::vector<Registers::Change> Registers::record_changes(const std::function<void()>& action) {
  changes_.emplace();
  action();
  std::vector<Change> changes;
  llvm::SmallDenseSet<RegisterKey> seen;
  for (const auto& [key, before, after] : *changes_) {
    if (seen.insert(key).second) changes.push_back({key, before, slots_[key].value.as(before.type())});
  }
  changes_.reset();
  return changes;
}

void Registers::finish() {
  for (const auto& [slot, value, block] : publications_) {
    if (!slot->home) continue;
    builder_.SetInsertPoint(block->getTerminator());
    builder_.CreateStore(value.as(slot->home_type).ir(), slot->home);
  }
}

}  // namespace lockstep::lift
