#include "compiler/simd/instrument/event_builder.h"

#include <llvm/IR/PatternMatch.h>

#include <bit>

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Event;
using abi::EventKind;
using abi::Space;

constexpr unsigned kWordBits = 32;

EventKind kind_of(const Instruction& access) {
  if (isa<LoadInst>(access)) return EventKind::Load;
  if (isa<StoreInst>(access)) return EventKind::Store;
  if (is(&access, Primitive::AtomicCas)) return EventKind::CompareAndSwap;
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  return update && update->getOperation() == AtomicRMWInst::Xchg ? EventKind::Exchange : EventKind::Atomic;
}

Value* generic_address(EventBuilder& builder, const Access& access) {
  Value* address = builder.CreateZExt(access.address(), builder.getInt64Ty());
  if (access.space() != Space::Shared && access.space() != Space::Local) return address;
  const Primitive base = access.space() == Space::Shared ? Primitive::SharedBase : Primitive::LocalBase;
  return builder.CreateAdd(ir::call(builder, base), address);
}

}  // namespace

EventBuilder::EventBuilder(Instruction& operation, uint32_t line)
    : IRBuilder(operation.getContext(), InstSimplifyFolder(operation.getDataLayout())), line_(line) {
  SetInsertPoint(&operation);
}

void EventBuilder::put(ArrayRef<Value*> values) {
  SmallVector<Value*> words;
  unsigned position = 0;
  for (Value* value : values) {
    const unsigned bits = value->getType()->getScalarSizeInBits();
    Value* number = CreateBitCast(value, getIntNTy(bits));
    Value* low = CreateZExtOrTrunc(number, getInt32Ty());
    if (position % kWordBits == 0) {
      words.push_back(low);
    } else {
      words.back() = CreateOr(words.back(), CreateShl(low, position % kWordBits));
    }
    if (bits > kWordBits) words.push_back(CreateTrunc(CreateLShr(number, kWordBits), getInt32Ty()));
    position += bits;
  }
  for (unsigned row = Event::kValue; Value* word : words) ir::call(*this, Primitive::PutWord, {getInt32(row++), word});
}

SmallVector<Value*> EventBuilder::stored_by(StoreInst& store) {
  Value* whole = store.getValueOperand();
  const auto* vector = dyn_cast<FixedVectorType>(whole->getType());
  if (!vector) return {whole};
  SmallVector<Value*> elements;
  for (unsigned index : seq(vector->getNumElements())) elements.push_back(CreateExtractElement(whole, index));
  return elements;
}

Value* EventBuilder::tell(abi::EventType type, Value* address, ArrayRef<Value*> values) {
  put(values);
  return ir::call(
      *this, Primitive::Observe,
      {getInt32(line_), getInt32(std::bit_cast<uint32_t>(type)), CreateZExt(address, getInt64Ty()), getInt32(0)});
}

SmallVector<Value*> EventBuilder::answers(Value* event, Type* type, unsigned count) {
  const unsigned bits = type->getScalarSizeInBits();
  SmallVector<Value*> words, values;
  for (unsigned row = 0; row * kWordBits < count * bits; ++row) {
    words.push_back(ir::call(*this, Primitive::GetWord, {getInt32(Event::kValue + row), event}));
  }
  for (unsigned position = 0; position < count * bits; position += bits) {
    Value* number = CreateZExtOrTrunc(CreateLShr(words[position / kWordBits], position % kWordBits), getIntNTy(bits));
    if (bits > kWordBits) {
      Value* high = CreateZExt(words[position / kWordBits + 1], number->getType());
      number = CreateOr(number, CreateShl(high, kWordBits));
    }
    values.push_back(CreateBitCast(number, type));
  }
  return values;
}

abi::EventType Request::event_type(abi::Semantics how, unsigned size) const {
  return {.kind = kind,
          .bytes = size,
          .strength = how.strength,
          .acquires = how.acquires,
          .releases = how.releases,
          .space = static_cast<uint32_t>(space),
          .asynchronous = how.asynchronous,
          .read_only = how.read_only};
}

std::optional<Request> request_of(EventBuilder& builder, Instruction& operation) {
  if (service_of(operation) == abi::Service::Atomic128) {
    const bool exchanges = PatternMatch::match(operation.getOperand(2), PatternMatch::m_Zero());
    return Request{exchanges ? EventKind::Exchange : EventKind::CompareAndSwap, Space::Generic, operation.getOperand(1),
                   16};
  }
  const auto access = access_of(operation);
  if (!access || access->space() == Space::Param) return std::nullopt;
  return Request{kind_of(operation), access->space(), generic_address(builder, *access),
                 static_cast<unsigned>(operation.getDataLayout().getTypeStoreSize(access->type))};
}

Value* tell_of_copy(EventBuilder& builder, Instruction& copy) {
  const abi::Async what = service_of(copy) == abi::Service::Copy ? abi::Async::Copy : abi::Async::TensorCopy;
  return builder.tell(async_event(what), copy.getOperand(1),
                      {copy.getOperand(2), copy.getOperand(3), copy.getOperand(4), copy.getOperand(5)});
}

std::optional<abi::Note> note_of(const Value& value) {
  if (!is(&value, Primitive::Note)) return std::nullopt;
  return ir::constant_argument<abi::Note>(cast<CallInst>(value), 0);
}

}  // namespace lockstep::simd
