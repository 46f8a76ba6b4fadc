#include "compiler/simd/instrument/screen_taints.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/simd/instrument/event_builder.h"
#include "compiler/simd/instrument/screen_events.h"
#include "compiler/simd/widen/lane_values.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Note;

constexpr unsigned kWordBytes = 4;

bool is_in(Instruction& instruction, abi::Space space) {
  const auto access = access_of(instruction);
  return access && access->space() == space;
}

bool is_source(Instruction& instruction) {
  return note_of(instruction) == Note::Undefined || is(&instruction, Primitive::Shuffle) ||
         (isa<LoadInst>(instruction) && is_in(instruction, abi::Space::Local));
}

bool passes_taint_on(Instruction& instruction) {
  return !instruction.getType()->isVoidTy() && !access_of(instruction) && !ir::primitive_of(&instruction);
}

class Tainter {
 public:
  Tainter(Function& kernel, uint32_t frame_bytes)
      : kernel_(kernel), frame_bytes_(frame_bytes), builder_(kernel.getContext()) {}

  void run() {
    EliminateUnreachableBlocks(kernel_);
    std::vector<Instruction*> order;
    for (BasicBlock* block : ReversePostOrderTraversal(&kernel_)) append_range(order, make_pointer_range(*block));
    find_tainted(order);
    for (Instruction* instruction : order) visit(*instruction);
    for (Value* value : tainted_) {
      auto* phi = dyn_cast<PHINode>(value);
      if (!phi) continue;
      for (Use& input : phi->incoming_values())
        cast<PHINode>(flag(phi))->addIncoming(flag(input), phi->getIncomingBlock(input));
    }
    remove_notes();
  }

 private:
  void find_tainted(ArrayRef<Instruction*> all) {
    for (Instruction* instruction : all) {
      if (is_source(*instruction)) tainted_.insert(instruction);
    }
    for (size_t i = 0; i < tainted_.size(); ++i) {
      for (User* user : tainted_[i]->users()) {
        if (passes_taint_on(*cast<Instruction>(user))) tainted_.insert(user);
      }
    }
  }

  Value* flag(Value* value) { return tainted_.contains(value) ? flags_.at(value) : builder_.getFalse(); }
  void require(Value* value, uint32_t line) { doubt_if(builder_, flag(value), abi::ScreenKind::Undefined, line); }

  void visit(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (tainted_.contains(&instruction)) {
      Value* result = propagate(instruction);
      flags_[&instruction] = result;
    } else if (note_of(instruction) == Note::Use) {
      require(instruction.getOperand(1), ir::constant_argument<uint32_t>(cast<CallInst>(instruction), 2));
    } else if (is(&instruction, Primitive::Screen)) {
      const uint32_t line = screen_event_of(instruction)->site;
      require(instruction.getOperand(1), line);
      for (Instruction* word : words_of(instruction)) require(word->getOperand(1), line);
    } else if ((is_warp_sync(instruction) && !is(&instruction, Primitive::SyncWarp)) ||
               is(&instruction, Primitive::PutFragment)) {
      require(instruction.getOperand(1), 0);
    } else if (isa<StoreInst>(instruction) && is_in(instruction, abi::Space::Scratch)) {
      require(instruction.getOperand(0), 0);
    } else if (isa<StoreInst>(instruction) && is_in(instruction, abi::Space::Local)) {
      for_each_twin(instruction, [&](Type* type, Value* pointer) {
        builder_.CreateStore(builder_.CreateSExt(flag(instruction.getOperand(0)), type), pointer);
      });
    }
  }

  Value* propagate(Instruction& instruction) {
    if (note_of(instruction)) return builder_.getTrue();
    if (isa<PHINode>(instruction)) return builder_.CreatePHI(builder_.getInt1Ty(), 2);
    if (is(&instruction, Primitive::Shuffle)) return of_shuffle(instruction);
    if (auto* select = dyn_cast<SelectInst>(&instruction); select && !select->getCondition()->getType()->isVectorTy()) {
      Value* chosen =
          builder_.CreateSelect(select->getCondition(), flag(select->getTrueValue()), flag(select->getFalseValue()));
      return builder_.CreateOr(chosen, flag(select->getCondition()));
    }
    Value* any = builder_.getFalse();
    if (isa<LoadInst>(instruction)) {
      for_each_twin(instruction, [&](Type* type, Value* pointer) {
        any = builder_.CreateOr(builder_.CreateIsNotNull(builder_.CreateLoad(type, pointer)), any);
      });
    } else {
      for (Value* operand : inputs(instruction)) any = builder_.CreateOr(flag(operand), any);
    }
    return any;
  }

  /// A lane that is not there gives 0, as does one whose value is undefined.
  Value* of_shuffle(Instruction& shuffle) {
    Value *members = shuffle.getOperand(0), *source = shuffle.getOperand(2);
    Value* is_defined = builder_.CreateZExt(builder_.CreateNot(flag(shuffle.getOperand(1))), builder_.getInt32Ty());
    Value* found = ir::call(builder_, Primitive::Shuffle, {members, is_defined, source});
    if (members != builder_.getInt32(UINT32_MAX))
      found = builder_.CreateAnd(found, builder_.CreateLShr(members, builder_.CreateAnd(source, abi::kWarpSize - 1)));
    return builder_.CreateOr(builder_.CreateIsNull(found), flag(source));
  }

  Value* twin_of(Value* offset, uint32_t distance) {
    return builder_.CreateIntToPtr(builder_.CreateAdd(offset, builder_.getInt32(frame_bytes_ + distance)),
                                   builder_.getPtrTy(static_cast<unsigned>(abi::Space::Local)));
  }

  void for_each_twin(Instruction& instruction, function_ref<void(Type*, Value* pointer)> use) {
    const Access access = *access_of(instruction);
    const unsigned bytes = instruction.getDataLayout().getTypeStoreSize(access.type);
    Value* offset = builder_.CreateZExtOrTrunc(access.address(), builder_.getInt32Ty());
    for (unsigned done = 0; done < bytes; done += kWordBytes)
      use(builder_.getIntNTy(8 * std::min(bytes, kWordBytes)), twin_of(offset, done));
  }

  void make_undefined(Instruction& before, uint32_t offset, uint32_t bytes) {
    constexpr uint32_t kUnrolledWords = 16;
    const uint32_t words = divideCeil(bytes, kWordBytes);
    const auto set = [&](Value* word) {
      builder_.CreateStore(builder_.getInt32(UINT32_MAX),
                           twin_of(builder_.CreateMul(word, builder_.getInt32(kWordBytes)), offset));
    };
    builder_.SetInsertPoint(&before);
    if (words <= kUnrolledWords) {
      for (uint32_t word : seq(words)) set(builder_.getInt32(word));
      return;
    }
    const auto [body, word] = SplitBlockAndInsertSimpleForLoop(builder_.getInt32(words), before.getIterator());
    builder_.SetInsertPoint(body);
    set(word);
  }

  void remove_notes() {
    // The words of the frame that no declaration covers must not keep what the thread before left there.
    BitVector undeclared(frame_bytes_ / kWordBytes, true);
    for (CallInst* note : calls_of(kernel_, Primitive::Note)) {
      if (note_of(*note) == Note::Declare) {
        const auto offset = ir::constant_argument<uint32_t>(*note, 1),
                   bytes = ir::constant_argument<uint32_t>(*note, 2);
        make_undefined(*note, offset, bytes);
        undeclared.reset(offset / kWordBytes, (offset + bytes) / kWordBytes);
      }
      note->replaceAllUsesWith(builder_.getInt64(0));
      note->eraseFromParent();
    }
    Instruction& start = *kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    for (int first = undeclared.find_first(); first >= 0;) {
      const int unset = undeclared.find_next_unset(first), end = unset < 0 ? undeclared.size() : unset;
      make_undefined(start, first * kWordBytes, (end - first) * kWordBytes);
      first = undeclared.find_next(end - 1);
    }
  }

  Function& kernel_;
  const uint32_t frame_bytes_;
  IRBuilder<> builder_;
  SetVector<Value*> tainted_;
  DenseMap<Value*, Value*> flags_;
};

}  // namespace

void screen_taints(Function& kernel, uint32_t frame_bytes) { Tainter(kernel, frame_bytes).run(); }

}  // namespace lockstep::simd
