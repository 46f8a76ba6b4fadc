#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/marks.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// The widest that one access of a GPU is.
constexpr uint64_t kMaxAlignment = 16;

Value* as_integer(IRBuilder<>& builder, Value* value) {
  if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  value = builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getPrimitiveSizeInBits()));
  return builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

CallInst* mark(IRBuilder<>& builder, std::string_view name, ArrayRef<Value*> arguments = {}) {
  SmallVector<Value*> integers;
  for (Value* argument : arguments) integers.push_back(as_integer(builder, argument));
  const SmallVector<Type*> types(arguments.size(), builder.getInt64Ty());
  CallInst* call = builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                          name, FunctionType::get(builder.getInt64Ty(), types, false)),
                                      integers);
  call->setDoesNotThrow();
  return call;
}

bool holds_array(Type* type) {
  if (auto* array = dyn_cast<ArrayType>(type)) return array->getNumElements() != 0;
  auto* record = dyn_cast<StructType>(type);
  if (!record) return false;
  // clang writes a struct's padding as bytes at its end.
  ArrayRef<Type*> fields = record->elements();
  auto* tail = fields.size() > 1 ? dyn_cast<ArrayType>(fields.back()) : nullptr;
  if (tail && tail->getElementType()->isIntegerTy(8) && tail->getNumElements() < kMaxAlignment) {
    fields = fields.drop_back();
  }
  return any_of(fields, holds_array);
}

/// These stores are gone once the variable is in registers, and so is the mark if nothing reads it.
void store_undefined(IRBuilder<>& builder, Value* pointer, Type* type, Value* undefined) {
  if (auto* record = dyn_cast<StructType>(type)) {
    for (auto [index, field] : enumerate(record->elements())) {
      store_undefined(builder, builder.CreateStructGEP(record, pointer, index), field, undefined);
    }
  } else if (type->isPointerTy()) {
    builder.CreateAlignedStore(builder.CreateIntToPtr(undefined, type), pointer, Align());
  } else if (type->isIntegerTy() || type->isFloatingPointTy()) {
    Value* bits = builder.CreateSExtOrTrunc(undefined, builder.getIntNTy(type->getPrimitiveSizeInBits()));
    builder.CreateAlignedStore(builder.CreateBitCast(bits, type), pointer, Align());
  }
}

void mark_variable(AllocaInst& variable) {
  SmallVector<IntrinsicInst*> lifetimes, declarations;
  for (User* user : variable.users()) {
    auto* lifetime = dyn_cast<LifetimeIntrinsic>(user);
    if (lifetime) lifetimes.push_back(lifetime);
    if (lifetime && lifetime->getIntrinsicID() == Intrinsic::lifetime_start) declarations.push_back(lifetime);
  }
  const auto size = variable.getAllocationSize(variable.getDataLayout());
  if (declarations.size() == 1 && size) {
    IRBuilder<> builder(declarations.front());
    if (holds_array(variable.getAllocatedType())) {
      // Programs cast local arrays to vector types, as CUB does, and nvcc then keeps them in registers.
      variable.setAlignment(std::max(variable.getAlign(), Align(kMaxAlignment)));
      IRBuilder<> entry(variable.getNextNode());
      entry.SetCurrentDebugLocation(builder.getCurrentDebugLocation());
      CallInst* marked = mark(entry, abi::kLocalArrayMark, {&variable, entry.getInt64(*size)});
      variable.replaceUsesWithIf(entry.CreateIntToPtr(marked, variable.getType()),
                                 [&](Use& use) { return use.getUser() != marked->getArgOperand(0); });
      mark(builder, abi::kDeclareMark, {marked});
    } else {
      CallInst* undefined = mark(builder, abi::kUndefinedMark);
      undefined->setDoesNotAccessMemory();
      undefined->addFnAttr(Attribute::WillReturn);
      store_undefined(builder, &variable, variable.getAllocatedType(), undefined);
    }
  }
  for (IntrinsicInst* lifetime : lifetimes) lifetime->eraseFromParent();
}

/// NVIDIA's compiler copies a `float4` in one access, whereas this build copies it in pieces.
void mark_alignment(Instruction& copy, Value* pointer, MaybeAlign alignment) {
  if (alignment.valueOrOne() == 1 || isa<AllocaInst, GlobalVariable>(getUnderlyingObject(pointer))) return;
  IRBuilder<> builder(&copy);
  mark(builder, abi::kAlignedMark, {pointer, builder.getInt64(std::min(alignment->value(), kMaxAlignment))});
}

bool is_printed(StoreInst& store) {
  auto* buffer = dyn_cast<AllocaInst>(getUnderlyingObject(store.getPointerOperand()));
  auto* record = buffer ? dyn_cast<StructType>(buffer->getAllocatedType()) : nullptr;
  return record && record->hasName() && record->getName().starts_with("printf_args");
}

}  // namespace

void mark_device_code(Function& function) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(function)) {
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
    if (auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
      mark_alignment(*copy, copy->getRawSource(), copy->getSourceAlign());
      mark_alignment(*copy, copy->getRawDest(), copy->getDestAlign());
    }
    if (auto* store = dyn_cast<StoreInst>(&instruction); store && is_printed(*store)) {
      IRBuilder<> builder(store);
      mark(builder, abi::kUseMark, {store->getValueOperand()});
    }
  }
  for (AllocaInst* variable : variables) mark_variable(*variable);
  // The inliner takes only the allocas at the very start of a function for fixed ones.
  for (AllocaInst* variable : reverse(variables)) {
    if (variable->isStaticAlloca()) variable->moveBefore(function.getEntryBlock().begin());
  }
}

bool unmark_variables(Function& function) {
  SmallVector<WeakTrackingVH> addresses;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call || call->getCalledOperand()->getName() != StringRef(abi::kAlignedMark)) continue;
    auto* address = dyn_cast<PtrToIntInst>(call->getArgOperand(0));
    if (!address || !isa<AllocaInst>(getUnderlyingObject(address->getPointerOperand()))) continue;
    call->eraseFromParent();
    addresses.push_back(address);
  }
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(addresses);
}

}  // namespace lockstep::plugin
