#include "compiler/simd/widen/widen_deferred.h"

#include <llvm/IR/Module.h>

#include "abi/deferred_atomics.h"
#include "abi/zones.h"
#include "compiler/simd/widen/atomics.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr size_t kMostGroups = 4;

/// A sum of reals should stay in their registers from one operand to the next.
Type* carried_type(Instruction& atomic) {
  if (!is(&atomic, Primitive::AtomicUpdate)) return atomic.getType();
  const auto users = cast<Function>(atomic.getOperand(2))->getArg(0)->users();
  const auto real = find_if(users, IsaPred<BitCastInst>);
  return real == users.end() ? atomic.getType() : real->getType();
}

/// The abi::ApplyAtomics for the operation.
Function* applier_for(Instruction& atomic) {
  Module& module = *atomic.getModule();
  const auto* update = dyn_cast<AtomicRMWInst>(&atomic);
  const StringRef operation =
      update ? AtomicRMWInst::getOperationName(update->getOperation()) : atomic.getOperand(2)->getName();
  const std::string name = ("apply." + operation + "." + Twine(atomic.getType()->getIntegerBitWidth())).str();
  if (Function* known = module.getFunction(name)) return known;

  IRBuilder<> builder(module.getContext());
  auto* type =
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty()}, false);
  Function* function = Function::Create(type, Function::InternalLinkage, name, module);
  const auto new_block = [&] { return BasicBlock::Create(module.getContext(), "", function); };
  builder.SetInsertPoint(new_block());
  swap_until_done(builder, function->getArg(0), atomic.getType(), [&](Value* found) {
    BasicBlock* before = builder.GetInsertBlock();
    Type* carried = carried_type(atomic);
    found = builder.CreateBitCast(found, carried);
    BasicBlock* loop = new_block();
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    PHINode* index = builder.CreatePHI(builder.getInt32Ty(), 2);
    PHINode* old = builder.CreatePHI(carried, 2);
    Value* operand =
        builder.CreateLoad(builder.getInt64Ty(), builder.CreateGEP(builder.getInt64Ty(), function->getArg(1), index));
    Value* result = atomic_result(builder, atomic, builder.CreateBitCast(old, atomic.getType()),
                                  builder.CreateTrunc(operand, atomic.getType()));
    Value* next = builder.CreateAdd(index, builder.getInt32(1));
    index->addIncoming(builder.getInt32(0), before);
    index->addIncoming(next, loop);
    old->addIncoming(found, before);
    old->addIncoming(builder.CreateBitCast(result, carried), loop);
    BasicBlock* after = new_block();
    builder.CreateCondBr(builder.CreateICmpULT(next, function->getArg(2)), loop, after);
    builder.SetInsertPoint(after);
    return result;
  });
  builder.CreateRetVoid();
  return function;
}

}  // namespace

void defer_atomic(GangBuilder& builder, Instruction& atomic, Value* lanes, Value* address, Value* operand) {
  const auto words = [&](Value* value) {
    if (!value->getType()->isVectorTy()) value = builder.splat(value);
    return builder.CreateZExt(value, builder.vector_of(builder.getInt64Ty()));
  };
  const GangBuilder::Scratch addresses(builder, words(address));
  const GangBuilder::Scratch operands(builder, words(operand));
  Type* pointer = builder.getPtrTy();
  const FunctionCallee defer = atomic.getModule()->getOrInsertFunction(
      abi::kDeferSymbol, builder.getVoidTy(), pointer, builder.getInt64Ty(), pointer, pointer, builder.getInt32Ty());
  const auto* update = dyn_cast<AtomicRMWInst>(&atomic);
  builder.CreateCall(defer,
                     {applier_for(atomic), builder.CreateZExt(lanes, builder.getInt64Ty()), addresses.memory(),
                      operands.memory(), builder.getInt32(update && update->getOperation() == AtomicRMWInst::Add)});
}

void settle_before(Widener& widener, const Access& access) {
  GangBuilder& builder = widener.builder;
  Module& module = *builder.function().getParent();
  if (!widener.pending) {
    BasicBlock& entry = builder.function().getEntryBlock();
    widener.pending = IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca())
                          .CreateCall(module.getOrInsertFunction(abi::kPendingSymbol, builder.getPtrTy()));
  }
  const auto field = [&](size_t offset) {
    return builder.in_state(builder.CreateLoad(builder.getInt64Ty(), builder.at(widener.pending, offset)));
  };
  Value* start = field(offsetof(abi::PendingRange, start));
  Value* size = field(offsetof(abi::PendingRange, size));
  const auto meets = [&](Value* highest, Value* first, Value* length) {
    return builder.CreateICmpULT(builder.CreateAnd(builder.CreateSub(highest, first), abi::kSetBit - 1), length);
  };

  Value* address = access.address();
  const auto layout = widener.layouts.of(address);
  const auto by_lane = [&] {
    Value* vector = layout ? widener.values.recompute(address) : widener.values.vector(address);
    Value* lanes = builder.to_mask(meets(vector, builder.splat(start), builder.splat(size)));
    builder.branch(
        builder.CreateIsNull(builder.CreateAnd(lanes, widener.mask)), GangBuilder::Odds::Likely, [] {},
        [&] { builder.CreateCall(module.getOrInsertFunction(abi::kSettleSymbol, builder.getVoidTy())); });
  };
  if (!layout || layout->groups().size() > kMostGroups) return by_lane();
  Value* is_apart = widener.layouts.holds(*layout, builder, widener.values);
  for (const Layout::Group& group : layout->groups()) {
    Value* highest = widener.values.lane(address, builder.getInt32(group.highest));
    Value* length = builder.CreateAdd(size, builder.getInt64(layout->span(group)));
    is_apart = builder.CreateAnd(builder.CreateNot(meets(highest, start, length)), is_apart);
  }
  builder.branch(is_apart, GangBuilder::Odds::Likely, [] {}, by_lane);
}

}  // namespace lockstep::simd
