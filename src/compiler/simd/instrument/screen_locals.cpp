#include "compiler/simd/instrument/screen_locals.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/simd/instrument/event_builder.h"
#include "compiler/simd/instrument/screen_events.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::ScreenKind;

class LocalTracer {
 public:
  LocalTracer(Function& kernel, uint32_t frame_bytes)
      : kernel_(kernel), builder_(kernel.getContext()), arrays_{{kNominalLocalBase, frame_bytes}} {}

  void run() {
    for (CallInst* note : calls_of(kernel_, Primitive::Note)) {
      if (note_of(*note) == abi::Note::LocalArray) number(*note);
    }
    trace();
    follow_scopes();
    std::vector<Instruction*> events;
    for (Instruction& instruction : instructions(kernel_)) {
      builder_.SetInsertPoint(&instruction);
      if (note_of(instruction) == abi::Note::Declare) {
        const abi::Range array = array_of(instruction.getOperand(1)).value_or(abi::Range{});
        if (AllocaInst* variable = has_expired_.lookup(array.start))
          builder_.CreateStore(builder_.getFalse(), variable);
        instruction.setOperand(1, builder_.getInt64(static_cast<uint32_t>(array.start)));
        instruction.setOperand(2, builder_.getInt64(array.size));
      } else if (is(&instruction, Primitive::Screen) && screen_event_of(instruction)->bytes != 0) {
        events.push_back(&instruction);
      } else if (const auto access = global_access(instruction); access && !is_atomic(instruction)) {
        if (!array_of(access->address())) continue;
        access->pointer->set(builder_.CreateIntToPtr(builder_.CreateTrunc(access->address(), builder_.getInt32Ty()),
                                                     builder_.getPtrTy(static_cast<unsigned>(abi::Space::Local))));
      }
    }
    for (Instruction* event : events) {
      if (const auto array = array_of(event->getOperand(1))) test_bounds(*event, *array);
    }
    DominatorTree dominators(kernel_);
    PromoteMemToReg(to_vector(make_second_range(has_expired_)), dominators);
  }

 private:
  void number(CallInst& note) {
    constexpr size_t kMaxArrays = size_t{1} << (63 - abi::kAddressBits);
    builder_.SetInsertPoint(&note);
    Value* address = note.getOperand(1);
    if (isa<ConstantInt>(address) && isa<ConstantInt>(note.getOperand(2)) && arrays_.size() < kMaxArrays) {
      arrays_.push_back({ir::constant_argument<uint64_t>(note, 1) | arrays_.size() << abi::kAddressBits,
                         ir::constant_argument<uint64_t>(note, 2)});
      address = builder_.getInt64(arrays_.back().start);
    } else {
      doubt_if(builder_, builder_.getTrue(), ScreenKind::Unsupported, 0);
    }
    note.replaceAllUsesWith(address);
    note.eraseFromParent();
  }

  std::optional<abi::Range> array_of(const Value* value) const {
    constexpr uint64_t kNear = 1 << 24;
    const auto* constant = dyn_cast<ConstantInt>(value);
    if (!constant) return traced_.contains(value) ? std::optional(traced_.at(value)) : std::nullopt;
    if (constant->getBitWidth() != 64) return std::nullopt;
    const uint64_t address = constant->getZExtValue(), number = address >> abi::kAddressBits;
    const bool is_near = (address & abi::kAddressMask) - kNominalLocalBase + kNear < 2 * kNear;
    return is_near && number < arrays_.size() ? std::optional(arrays_[number]) : std::nullopt;
  }

  /// Of an instruction that may move a pointer within its array, or choose one.
  std::optional<abi::Range> array_from_operands(const Instruction& instruction) const {
    switch (instruction.getOpcode()) {
      case Instruction::Sub:
        return array_of(instruction.getOperand(1)) ? std::nullopt : array_of(instruction.getOperand(0));
      case Instruction::Add:
      case Instruction::And:
      case Instruction::Or:
      case Instruction::Freeze:
      case Instruction::Select:
      case Instruction::PHI:
        for (const Value* operand : instruction.operands()) {
          if (const auto array = array_of(operand)) return array;
        }
        return std::nullopt;
      default: return std::nullopt;
    }
  }

  void trace() {
    SmallVector<Instruction*> work(make_pointer_range(instructions(kernel_)));
    for (size_t next = 0; next < work.size(); ++next) {
      Instruction* const instruction = work[next];
      const auto array = array_from_operands(*instruction);
      if (!array || !traced_.try_emplace(instruction, *array).second) continue;
      for (User* user : instruction->users()) work.push_back(cast<Instruction>(user));
    }
  }

  /// Gives each array whose scope can end a variable that says whether it has.
  void follow_scopes() {
    for (CallInst* note : calls_of(kernel_, Primitive::Note)) {
      if (note_of(*note) != abi::Note::Expire) continue;
      const auto array = isa<Constant>(note->getOperand(1)) ? array_of(note->getOperand(1)) : std::nullopt;
      if (array && !has_expired_.contains(array->start)) {
        builder_.SetInsertPoint(kernel_.getEntryBlock().begin());
        AllocaInst* const variable = builder_.CreateAlloca(builder_.getInt1Ty());
        builder_.CreateStore(builder_.getFalse(), has_expired_[array->start] = variable);
      }
      builder_.SetInsertPoint(note);
      if (array) builder_.CreateStore(builder_.getTrue(), has_expired_[array->start]);
      doubt_if(builder_, builder_.getInt1(!array), ScreenKind::Unsupported, 0);
    }
  }

  void test_bounds(Instruction& event, abi::Range array) {
    const abi::ScreenEvent what = *screen_event_of(event);
    builder_.SetInsertPoint(&event);
    Value* address = event.getOperand(1);
    require_defined(builder_, address, what.site);
    Value* is_bad = builder_.getTrue();
    if (what.bytes <= array.size && (what.kind == ScreenKind::Load || what.kind == ScreenKind::Store)) {
      Value* offset = builder_.CreateSub(address, builder_.getInt64(array.start));
      is_bad = builder_.CreateOr(builder_.CreateICmpUGT(offset, builder_.getInt64(array.size - what.bytes)),
                                 builder_.CreateIsNotNull(builder_.CreateAnd(address, what.bytes - 1)));
    }
    if (AllocaInst* variable = has_expired_.lookup(array.start))
      is_bad = builder_.CreateOr(builder_.CreateLoad(builder_.getInt1Ty(), variable), is_bad);
    doubt_if(builder_, is_bad, ScreenKind::BadAddress, what.site);
    for (Instruction* word : words_of(event)) word->eraseFromParent();
    event.eraseFromParent();
  }

  Function& kernel_;
  IRBuilder<> builder_;
  /// By their numbers. The first is the whole frame.
  std::vector<abi::Range> arrays_;
  DenseMap<const Value*, abi::Range> traced_;
  /// By the array's start.
  MapVector<uint64_t, AllocaInst*> has_expired_;
};

}  // namespace

void screen_locals(Function& kernel, uint32_t frame_bytes) { LocalTracer(kernel, frame_bytes).run(); }

}  // namespace lockstep::simd
