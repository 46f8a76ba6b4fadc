#include "compiler/lift/effects.h"

#include <array>

#include "compiler/ir/primitives.h"
#include "compiler/lift/builder.h"

namespace lockstep::lift {
namespace {

using abi::Semantics;
using abi::Strength;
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

llvm::LoadInst* create_load(Address address, Type type, unsigned count) {
  Builder& builder = address.location.builder();
  llvm::Type* element = builder.type_for(type);
  return builder.CreateAlignedLoad(count == 1 ? element : llvm::FixedVectorType::get(element, count),
                                   pointer_to(address), llvm::Align());
}

Values elements_of(Builder& builder, llvm::Value* loaded, Type type, unsigned count) {
  Values values;
  for (unsigned index = 0; index < count; ++index) {
    values.emplace_back(builder, count == 1 ? loaded : builder.CreateExtractElement(loaded, index), type);
  }
  return values;
}

llvm::StoreInst* create_store(Address address, std::span<const Value> values) {
  Builder& builder = address.location.builder();
  llvm::Value* stored = values.front().ir();
  if (values.size() > 1) {
    stored = llvm::Constant::getNullValue(llvm::FixedVectorType::get(stored->getType(), values.size()));
    for (size_t index = 0; index < values.size(); ++index) {
      stored = builder.CreateInsertElement(stored, values[index].ir(), index);
    }
  }
  return builder.CreateAlignedStore(stored, pointer_to(address), llvm::Align());
}

llvm::FenceInst* create_fence(Builder& builder, llvm::AtomicOrdering ordering, Semantics how) {
  return builder.CreateFence(ordering,
                             how.strength == Strength::Block ? llvm::SyncScope::SingleThread : llvm::SyncScope::System);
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

Value call(Builder& builder, abi::Primitive primitive, std::initializer_list<Value> arguments, Semantics how) {
  llvm::CallInst* result = ir::call(builder, primitive, ir_of(arguments));
  // The others only say where the thread is.
  if (result->isConvergent()) builder.annotated(result, how);
  return {builder, result, result->getType()->isIntegerTy(64) ? Type::U64 : Type::U32};
}

Value call(Builder& builder, abi::Service service, std::span<const Value> arguments, Semantics how) {
  return {builder, builder.annotated(ir::call(builder, service, ir_of(arguments)), how), Type::U64};
}

Value note(Builder& builder, abi::Note kind, std::span<const Value> operands) {
  const auto operand = [&](size_t index) {
    return index < operands.size() ? operands[index].to(Type::U64) : constant(builder, Type::U64, 0);
  };
  return call(builder, abi::Primitive::Note,
              {constant(builder, Type::U32, static_cast<uint32_t>(kind)), operand(0), operand(1)});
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

Values load(Address address, Type type, unsigned count, Semantics how) {
  Builder& builder = address.location.builder();
  llvm::LoadInst* loaded = builder.annotated(create_load(address, type, count), how);
  if (!how.of_surface) loaded->setAlignment(llvm::Align(count * bytes_of(type)));
  loaded->setVolatile(how.strength != Strength::Weak);
  return elements_of(builder, loaded, type, count);
}

void store(Address address, std::span<const Value> values, Semantics how) {
  llvm::StoreInst* stored = address.location.builder().annotated(create_store(address, values), how);
  if (!how.of_surface) stored->setAlignment(llvm::Align(values.size() * bytes_of(values.front().type())));
  stored->setVolatile(how.strength != Strength::Weak);
}

Values load_internal(Address address, Type type, unsigned count) {
  return elements_of(address.location.builder(), create_load(address, type, count), type, count);
}

void store_internal(Address address, std::span<const Value> values) { create_store(address, values); }

Value atomic_integer(AtomicOperation operation, Address address, Value operand, Semantics how) {
  // Older programs build locks from relaxed atomics, which a GPU's compiler moves nothing across.
  Builder& builder = operand.builder();
  const Type type = operand.type();
  AtomicRMWInst* old =
      builder.CreateAtomicRMW(operation_for(operation, type), pointer_to(address), operand.ir(),
                              llvm::Align(bytes_of(type)), llvm::AtomicOrdering::SequentiallyConsistent);
  return {builder, builder.annotated(old, how), type};
}

Value atomic_compare_and_swap(Address address, Value expected, Value desired, Semantics how) {
  Builder& builder = expected.builder();
  llvm::CallInst* old =
      ir::call(builder, abi::Primitive::AtomicCas, {pointer_to(address), expected.ir(), desired.ir()});
  return {builder, builder.annotated(old, how), expected.type()};
}

Value atomic_update(Address address, Value operand, Semantics how, std::string_view name,
                    const std::function<Value(Value, Value)>& update) {
  Builder& builder = operand.builder();
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const std::string symbol = "update." + std::string(name);
  llvm::Function* function = module.getFunction(symbol);
  if (!function) function = define_update(module, symbol, operand.type(), update);
  const Value bits = operand.as_unsigned();
  llvm::CallInst* old = ir::call(builder, abi::Primitive::AtomicUpdate, {pointer_to(address), bits.ir(), function});
  return Value(builder, builder.annotated(old, how), bits.type()).as(operand.type());
}

void fence(Builder& builder, Semantics how) {
  builder.annotated(create_fence(builder, llvm::AtomicOrdering::SequentiallyConsistent, how), how);
}

Values with_ordering(Builder& builder, Semantics how, const Arm& access) {
  // The access's own annotation accounts for these.
  if (how.releases) create_fence(builder, llvm::AtomicOrdering::Release, how);
  Values values = access();
  if (how.acquires) create_fence(builder, llvm::AtomicOrdering::Acquire, how);
  return values;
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
