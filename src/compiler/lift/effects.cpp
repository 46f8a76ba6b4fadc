#include "compiler/lift/effects.h"

#include <array>

#include "compiler/ir/primitives.h"
#include "compiler/lift/builder.h"

namespace lockstep::lift {
namespace {

using llvm::AtomicRMWInst;

llvm::SmallVector<llvm::Value*> ir_of(std::span<const Value> values) {
  llvm::SmallVector<llvm::Value*> result;
  for (const Value& value : values) result.push_back(value.ir());
  return result;
}

llvm::Value* pointer_to(Address address) {
  Builder& builder = address.location.builder();
  return builder.Insert(
      new llvm::IntToPtrInst(address.location.ir(), builder.getPtrTy(static_cast<unsigned>(address.space))));
}

AtomicRMWInst::BinOp operation_for(AtomicOperation operation, Type type) {
  switch (operation) {
    case AtomicOperation::Exchange: return AtomicRMWInst::Xchg;
    case AtomicOperation::Add: return AtomicRMWInst::Add;
    case AtomicOperation::And: return AtomicRMWInst::And;
    case AtomicOperation::Or: return AtomicRMWInst::Or;
    case AtomicOperation::Xor: return AtomicRMWInst::Xor;
    case AtomicOperation::Min: return is_signed(type) ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
    case AtomicOperation::Max: return is_signed(type) ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
    case AtomicOperation::Increment: return AtomicRMWInst::UIncWrap;
    case AtomicOperation::Decrement: break;
  }
  return AtomicRMWInst::UDecWrap;
}

llvm::Function* define_update(llvm::Module& module, const std::string& name, Type type,
                              const std::function<Value(Value, Value)>& update) {
  Builder builder(module);
  const Type bits = integer_type(bits_of(type), false);
  llvm::Type* integer = builder.type_for(bits);
  auto* function = llvm::Function::Create(llvm::FunctionType::get(integer, {integer, integer}, false),
                                          llvm::Function::InternalLinkage, name, module);
  function->setDoesNotThrow();
  function->setDoesNotAccessMemory();
  function->setWillReturn();
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  const auto argument = [&](unsigned index) { return Value(builder, function->getArg(index), bits).as(type); };
  builder.CreateRet(update(argument(0), argument(1)).as(bits).ir());
  return function;
}

/// Builds each arm in its block, and merges what they yield.
Values merge_arms(Builder& builder, std::span<const std::pair<llvm::BasicBlock*, const Arm*>> arms) {
  llvm::BasicBlock* join = builder.create_block();
  std::vector<std::pair<llvm::BasicBlock*, Values>> ends;
  for (const auto& [block, arm] : arms) {
    builder.continue_in(block);
    Values values = (*arm)();
    ends.emplace_back(builder.GetInsertBlock(), std::move(values));
    builder.CreateBr(join);
  }
  builder.continue_in(join);
  Values merged;
  for (const Value& model : ends.front().second) {
    llvm::PHINode* phi = builder.CreatePHI(model.ir()->getType(), ends.size());
    for (const auto& [block, values] : ends) phi->addIncoming(values[merged.size()].ir(), block);
    merged.emplace_back(builder, phi, model.type());
  }
  return merged;
}

}  // namespace

Value call(Builder& builder, abi::Primitive primitive, std::initializer_list<Value> arguments) {
  llvm::CallInst* result = ir::call(builder, primitive, ir_of(arguments));
  return {builder, result, result->getType()->isIntegerTy(64) ? Type::U64 : Type::U32};
}

Value call(Builder& builder, abi::Service service, std::span<const Value> arguments) {
  return {builder, ir::call(builder, service, ir_of(arguments)), Type::U64};
}

void end_thread(Builder& builder) {
  call(builder, abi::Primitive::Exit);
  builder.CreateUnreachable();
  builder.continue_in(builder.create_block());
}

void trap(Builder& builder, abi::FaultKind fault) {
  call(builder, abi::Service::Trap, std::array{constant(builder, Type::U64, static_cast<uint64_t>(fault))});
  end_thread(builder);
}

Values load(Address address, Type type, unsigned count, bool is_volatile) {
  Builder& builder = address.location.builder();
  llvm::Type* element = builder.type_for(type);
  llvm::Value* loaded = builder.CreateAlignedLoad(count == 1 ? element : llvm::FixedVectorType::get(element, count),
                                                  pointer_to(address), llvm::Align(bytes_of(type)), is_volatile);
  Values values;
  for (unsigned index = 0; index < count; ++index) {
    values.emplace_back(builder, count == 1 ? loaded : builder.CreateExtractElement(loaded, index), type);
  }
  return values;
}

void store(Address address, std::span<const Value> values, bool is_volatile) {
  Builder& builder = address.location.builder();
  llvm::Value* stored = values.front().ir();
  if (values.size() > 1) {
    stored = llvm::Constant::getNullValue(llvm::FixedVectorType::get(stored->getType(), values.size()));
    for (size_t index = 0; index < values.size(); ++index) {
      stored = builder.CreateInsertElement(stored, values[index].ir(), index);
    }
  }
  builder.CreateAlignedStore(stored, pointer_to(address), llvm::Align(bytes_of(values.front().type())), is_volatile);
}

Value atomic_integer(AtomicOperation operation, Address address, Value operand) {
  // Older programs build locks from relaxed atomics, which a GPU's compiler moves nothing across.
  Builder& builder = operand.builder();
  const Type type = operand.type();
  return {builder,
          builder.CreateAtomicRMW(operation_for(operation, type), pointer_to(address), operand.ir(),
                                  llvm::Align(bytes_of(type)), llvm::AtomicOrdering::SequentiallyConsistent),
          type};
}

Value atomic_compare_and_swap(Address address, Value expected, Value desired) {
  Builder& builder = expected.builder();
  return {builder, ir::call(builder, abi::Primitive::AtomicCas, {pointer_to(address), expected.ir(), desired.ir()}),
          expected.type()};
}

Value atomic_update(Address address, Value operand, std::string_view name,
                    const std::function<Value(Value, Value)>& update) {
  Builder& builder = operand.builder();
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const std::string symbol = "update." + std::string(name);
  llvm::Function* function = module.getFunction(symbol);
  if (!function) function = define_update(module, symbol, operand.type(), update);
  const Value bits = operand.as_unsigned();
  llvm::Value* old = ir::call(builder, abi::Primitive::AtomicUpdate, {pointer_to(address), bits.ir(), function});
  return Value(builder, old, bits.type()).as(operand.type());
}

void fence(Builder& builder, Ordering ordering, bool within_block) {
  builder.CreateFence(ordering == Ordering::Acquire   ? llvm::AtomicOrdering::Acquire
                      : ordering == Ordering::Release ? llvm::AtomicOrdering::Release
                                                      : llvm::AtomicOrdering::SequentiallyConsistent,
                      within_block ? llvm::SyncScope::SingleThread : llvm::SyncScope::System);
}

Values branch(Value condition, const Arm& if_true, const Arm& if_false) {
  if (const auto known = condition.constant()) return *known ? if_true() : if_false();
  Builder& builder = condition.builder();
  const std::array arms = {std::pair(builder.create_block(), &if_true), std::pair(builder.create_block(), &if_false)};
  builder.CreateCondBr(condition.ir(), arms[0].first, arms[1].first);
  return merge_arms(builder, arms);
}

Values branch(Value key, std::span<const Case> cases, const Arm& otherwise) {
  Builder& builder = key.builder();
  std::vector arms = {std::pair(builder.create_block(), &otherwise)};
  llvm::SwitchInst* choice = builder.CreateSwitch(key.ir(), arms.front().first, cases.size());
  for (const auto& [number, arm] : cases) {
    arms.emplace_back(builder.create_block(), &arm);
    choice->addCase(builder.getIntN(key.bits(), number), arms.back().first);
  }
  return merge_arms(builder, arms);
}

Values repeat(Value count, const Values& first, const std::function<Values(Value, Values)>& body) {
  Builder& builder = count.builder();
  const auto loop = [&] {
    llvm::BasicBlock *before = builder.GetInsertBlock(), *start = builder.create_block(), *end = builder.create_block();
    builder.CreateBr(start);
    builder.continue_in(start);
    Values carried = first;
    carried.push_back(constant(builder, Type::U32, 0));
    std::vector<llvm::PHINode*> phis;
    for (Value& value : carried) {
      phis.push_back(builder.CreatePHI(value.ir()->getType(), 2));
      value = {builder, phis.back(), value.type()};
    }
    const Value index = carried.back();
    carried.pop_back();
    Values next = body(index, carried);
    const Value next_index = index + 1, goes_on = next_index < count;
    // Only now, or the builder would take a phi with one input for that input.
    for (size_t at = 0; at < phis.size(); ++at) {
      phis[at]->addIncoming(at < first.size() ? first[at].ir() : builder.getInt32(0), before);
      phis[at]->addIncoming((at < next.size() ? next[at] : next_index).ir(), builder.GetInsertBlock());
    }
    builder.CreateCondBr(goes_on.ir(), start, end);
    builder.continue_in(end);
    return next;
  };
  return branch(count != 0, loop, [&] { return first; });
}

}  // namespace lockstep::lift
