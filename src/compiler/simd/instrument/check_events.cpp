#include "compiler/simd/instrument/check_events.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/simd/analysis/bulk_copies.h"
#include "compiler/simd/instrument/event_builder.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::EventKind;
using abi::Note;

unsigned element_count(const Value& value) {
  const auto* vector = dyn_cast<FixedVectorType>(value.getType());
  return vector ? vector->getNumElements() : 1;
}

unsigned index_of(const User* extraction) { return cast<ConstantInt>(extraction->getOperand(1))->getZExtValue(); }

void replace_elements(LoadInst& load, ArrayRef<Value*> elements) {
  if (!load.getType()->isVectorTy()) return load.replaceAllUsesWith(elements.front());
  for (User* extraction : make_early_inc_range(load.users())) {
    extraction->replaceAllUsesWith(elements[index_of(extraction)]);
    cast<Instruction>(extraction)->eraseFromParent();
  }
}

/// The checker's answer to an atomic is zero, but undefined where the memory is. This passes that on to the old value.
void mix_in(Instruction& old, Value* answer) {
  auto* mixed = BinaryOperator::CreateXor(&old, answer, "", std::next(old.getIterator()));
  mixed->setDebugLoc(old.getDebugLoc());
  old.replaceUsesWithIf(mixed, [&](Use& use) { return use.getUser() != mixed; });
}

template <class Wanted>
Wanted& first_of(auto instructions) {
  return cast<Wanted>(*find_if(instructions, IsaPred<Wanted>));
}

class CheckEvents {
 public:
  CheckEvents(Instruction& operation, ir::Annotation annotation)
      : operation_(operation), how_(annotation.semantics), builder_(operation, annotation.line) {}

  Fate add() {
    if (const auto request = request_of(builder_, operation_)) return add_for_request(*request);
    if (const auto note = note_of(operation_)) {
      operation_.replaceAllUsesWith(add_for_note(*note, operand(1), operand(2)));
    } else if (operation_.isTerminator()) {
      builder_.tell({.kind = EventKind::Branch, .only_suspects = 1}, operand(0));
    } else if (isa<FenceInst>(operation_)) {
      builder_.tell({.kind = EventKind::Fence, .strength = how_.strength}, builder_.getInt64(0));
    } else if (is(&operation_, Primitive::Barrier) || is(&operation_, Primitive::BarrierArrive)) {
      builder_.tell({EventKind::Barrier}, builder_.getInt64(how_.aligned));
    } else if (is_warp_sync(operation_)) {
      Value* event = builder_.tell({EventKind::WarpOperation}, operand(0));
      if (is(&operation_, Primitive::Shuffle)) return replace_shuffle(event);
    } else if (is_bulk_copy(operation_)) {
      return replace_by(tell_of_copy(builder_, operation_));
    } else if (service_of(operation_) == abi::Service::Free) {
      operation_.setOperand(1, builder_.tell({EventKind::Free}, operand(1)));
    } else if (service_of(operation_) == abi::Service::Malloc) {
      return replace_by(builder_.tell({EventKind::Malloc}, builder_.Insert(operation_.clone()), operand(1)));
    }
    return Fate::Kept;
  }

 private:
  Value* operand(unsigned index) const { return operation_.getOperand(index); }

  Fate replace_by(Value* value) {
    operation_.replaceAllUsesWith(value);
    return Fate::Replaced;
  }

  Value* tell(const Request& request, ArrayRef<Value*> values = {}) {
    return builder_.tell(request.event_type(how_, request.bytes), request.address, values);
  }

  Fate add_for_request(const Request& request) {
    if (auto* load = dyn_cast<LoadInst>(&operation_)) {
      Type* element = load->getType()->getScalarType();
      replace_elements(*load, note_of(*request.address) == Note::Prefix
                                  ? load_prefix(request, element)
                                  : builder_.answers(tell(request), element, element_count(*load)));
    } else if (auto* store = dyn_cast<StoreInst>(&operation_)) {
      tell(request, builder_.stored_by(*store));
    } else if (is_atomic(operation_)) {
      return replace_atomic(request);
    } else {
      redirect_128_bits(request);
      return Fate::Kept;
    }
    return Fate::Replaced;
  }

  /// Word by word, so that those which the program does not ask for are not checked.
  SmallVector<Value*> load_prefix(const Request& whole, Type* type) {
    Value* wanted = cast<User>(whole.address)->getOperand(2);
    SmallVector<Value*> words;
    for (unsigned offset = 0; offset < whole.bytes; offset += sizeof(uint32_t)) {
      BasicBlock* before = operation_.getParent();
      Instruction* if_wanted = SplitBlockAndInsertIfThen(builder_.CreateICmpUGT(wanted, builder_.getInt64(offset)),
                                                         &operation_, /*Unreachable=*/false);
      builder_.SetInsertPoint(if_wanted);
      Value* address = builder_.CreateAdd(whole.address, builder_.getInt64(offset));
      Value* word = builder_.answer(tell({whole.kind, whole.space, address, sizeof(uint32_t)}), type);
      builder_.SetInsertPoint(&operation_);
      PHINode* merged = builder_.CreatePHI(type, 2);
      merged->addIncoming(word, if_wanted->getParent());
      merged->addIncoming(Constant::getNullValue(type), before);
      words.push_back(merged);
    }
    return words;
  }

  /// The kernel still carries it out, at the generic address that the checker gives.
  Fate replace_atomic(const Request& request) {
    if (how_.element == 0 && how_.last_element != 0) {
      builder_.tell({EventKind::Aligned}, request.address, builder_.getInt32(request.bytes * (how_.last_element + 1)));
    }
    Value* event = tell(request, operand(request.kind == EventKind::CompareAndSwap ? 2 : 1));
    Value* answer = builder_.answer(event, operation_.getType());
    Value* pointer = builder_.CreateIntToPtr(event, builder_.getPtrTy());
    const auto primitive = ir::primitive_of(&operation_);
    Instruction* old = primitive ? ir::call(builder_, *primitive, {pointer, operand(1), operand(2)})
                                 : builder_.Insert(operation_.clone());
    old->setOperand(0, pointer);
    return replace_by(builder_.CreateXor(old, answer));
  }

  /// Likewise for abi::Service::Atomic128, whose values pass through the stack.
  void redirect_128_bits(const Request& request) {
    BasicBlock& block = *operation_.getParent();
    auto& desired = first_of<StoreInst>(make_range(operation_.getReverseIterator(), block.rend()));
    auto& old = first_of<LoadInst>(make_range(operation_.getIterator(), block.end()));
    Value* event = tell(request, builder_.stored_by(desired));
    const auto answers = builder_.answers(event, old.getType()->getScalarType(), element_count(old));
    operation_.setOperand(1, event);
    for (User* half : old.users()) mix_in(*cast<Instruction>(half), answers[index_of(half)]);
  }

  /// A lane that is not there gives the checker's undefined value.
  Fate replace_shuffle(Value* event) {
    Value* absent = builder_.answer(event, operation_.getType());
    const auto shuffle = [&](Value* value) {
      return ir::call(builder_, Primitive::Shuffle, {operand(0), value, operand(2)});
    };
    Value* is_there = builder_.CreateIsNotNull(shuffle(builder_.getInt32(1)));
    return replace_by(builder_.CreateSelect(is_there, shuffle(operand(1)), absent));
  }

  /// Returns its result.
  Value* add_for_note(Note note, Value* first, Value* second) {
    if (const auto what = async_of(note)) return builder_.tell(async_event(*what), first, second);
    switch (note) {
      case Note::Stretch:
      case Note::FirstAsync:
      case Note::Prefix: break;
      // Without the number that the checker gives to a local array.
      case Note::Locate: return builder_.CreateAnd(first, abi::kAddressMask);
      case Note::CommitCopies: return builder_.tell({EventKind::CommitCopies}, first);
      case Note::AwaitCopies: return builder_.tell({EventKind::AwaitCopies}, first);
      case Note::AttachCopies: return builder_.tell({EventKind::AttachCopies}, first);
      case Note::CopiesLanded: return builder_.tell({EventKind::CopiesLanded}, first);
      case Note::Use: return builder_.tell({.kind = EventKind::Use, .only_suspects = 1}, first);
      case Note::Aligned: return builder_.tell({EventKind::Aligned}, first, second);
      case Note::LocalArray: return builder_.tell({EventKind::LocalArray}, first, second);
      case Note::Declare: return builder_.tell({EventKind::Declare}, first);
      case Note::Expire: return builder_.tell({EventKind::Expire}, first);
      case Note::Subscript: return builder_.tell({EventKind::Subscript}, first, second);
      case Note::Fetch: {
        Value* zero = builder_.answer(builder_.tell({EventKind::Fetch}, first, second), builder_.getInt32Ty());
        return builder_.CreateXor(first, builder_.CreateZExt(zero, first->getType()));
      }
      case Note::Undefined: return builder_.answer(builder_.tell({EventKind::Undefined}, first), first->getType());
    }
    return first;
  }

  Instruction& operation_;
  const abi::Semantics how_;
  EventBuilder builder_;
};

}  // namespace

Fate add_check_events(Instruction& operation, ir::Annotation annotation) {
  return CheckEvents(operation, annotation).add();
}

}  // namespace lockstep::simd
