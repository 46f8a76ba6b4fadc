#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/library_files.h"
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

/// Its address is returned, or is stored anywhere but in the variables that are declared after it.
bool may_be_outlived(AllocaInst& variable) {
  SetVector<Value*> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next) {
    for (User* user : pointers[next]->users()) {
      if (isa<ReturnInst>(user)) return true;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) pointers.insert(user);
      auto* store = dyn_cast<StoreInst>(user);
      if (!store || store->getValueOperand() != pointers[next]) continue;
      auto* holder = dyn_cast<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
      if (!holder || (holder->getParent() == variable.getParent() && holder->comesBefore(&variable))) return true;
      for (User* reader : holder->users()) {
        if (isa<LoadInst>(reader)) pointers.insert(reader);
      }
    }
  }
  return false;
}

void mark_variable(AllocaInst& variable, bool is_outlived) {
  SmallVector<IntrinsicInst*> lifetimes, declarations;
  for (User* user : variable.users()) {
    auto* lifetime = dyn_cast<LifetimeIntrinsic>(user);
    if (lifetime) lifetimes.push_back(lifetime);
    if (lifetime && lifetime->getIntrinsicID() == Intrinsic::lifetime_start) declarations.push_back(lifetime);
  }
  const auto size = variable.getAllocationSize(variable.getDataLayout());
  if (declarations.size() == 1 && size) {
    IRBuilder<> builder(declarations.front());
    if (is_outlived || holds_array(variable.getAllocatedType())) {
      // Programs cast local arrays to vector types, as CUB does, and nvcc then keeps them in registers.
      variable.setAlignment(std::max(variable.getAlign(), Align(kMaxAlignment)));
      IRBuilder<> entry(variable.getNextNode());
      entry.SetCurrentDebugLocation(builder.getCurrentDebugLocation());
      CallInst* marked = mark(entry, abi::kLocalArrayMark, {&variable, entry.getInt64(*size)});
      variable.replaceUsesWithIf(entry.CreateIntToPtr(marked, variable.getType()),
                                 [&](Use& use) { return use.getUser() != marked->getArgOperand(0); });
      mark(builder, abi::kDeclareMark, {marked});
      for (IntrinsicInst* end : lifetimes) {
        builder.SetInsertPoint(end);
        if (is_outlived && end != declarations.front()) mark(builder, abi::kExpireMark, {marked});
      }
    } else {
      CallInst* undefined = mark(builder, abi::kUndefinedMark);
      undefined->setDoesNotAccessMemory();
      undefined->addFnAttr(Attribute::WillReturn);
      store_undefined(builder, &variable, variable.getAllocatedType(), undefined);
    }
  }
  for (IntrinsicInst* lifetime : lifetimes) lifetime->eraseFromParent();
}

/// The accesses through the pointer itself, and through those to its members and elements. False if it has other uses.
bool find_accesses(Value& pointer, SmallVectorImpl<Instruction*>& accesses) {
  bool is_all = true;
  for (User* user : pointer.users()) {
    auto* part = dyn_cast<GetElementPtrInst>(user);
    if (part && part->getNumIndices() > 1 && PatternMatch::match(part->getOperand(1), PatternMatch::m_Zero())) {
      is_all &= find_accesses(*part, accesses);
    } else if (getLoadStorePointerOperand(user) == &pointer ||
               (isa<MemIntrinsic>(user) && isa<Constant>(user->getOperand(2)))) {
      accesses.push_back(cast<Instruction>(user));
    } else {
      is_all = false;
    }
  }
  return is_all;
}

/// A parameter has no bounds of its own, so one with an array that a pointer may roam becomes a local variable.
void copy_to_variable(Argument& parameter) {
  SmallVector<Instruction*> accesses;
  Type* type = parameter.getParamByValType();
  Function& function = *parameter.getParent();
  if (!type || !holds_array(type) || find_accesses(parameter, accesses) ||
      function.getAttributes().hasParamAttr(parameter.getArgNo(), "nvvm.grid_constant"))
    return;
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram* scope = function.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(function.getContext(), scope->getLine(), 0, scope));
  AllocaInst* variable = builder.CreateAlloca(type);
  variable->setAlignment(parameter.getParamAlign().value_or(variable->getAlign()));
  parameter.replaceAllUsesWith(variable);
  builder.CreateLifetimeStart(variable);
  builder.CreateMemCpy(variable, variable->getAlign(), &parameter, parameter.getParamAlign(),
                       function.getDataLayout().getTypeAllocSize(type));
}

bool is_member(Value& array) {
  auto* field = dyn_cast<GetElementPtrInst>(&array);
  // The address of a variable's member has been folded to a constant.
  auto* variable = dyn_cast<GlobalVariable>(array.stripInBoundsConstantOffsets());
  auto* record = dyn_cast_or_null<StructType>(field      ? field->getSourceElementType()
                                              : variable ? variable->getValueType()
                                                         : nullptr);
  return record && record->hasName() && !record->getName().starts_with("union.");
}

/// An index that leaves an array for the next member stays inside its object, so only its type shows the mistake. An
/// array of one element may stand for one of any length.
void mark_subscript(GetElementPtrInst& element) {
  auto* array = dyn_cast<ArrayType>(element.getSourceElementType());
  const DebugLoc& place = element.getDebugLoc();
  if (!array || array->getNumElements() < 2 || element.getNumIndices() != 2 ||
      !is_member(*element.getPointerOperand()) || !place || abi::is_library_file(place->getFilename()))
    return;
  SmallVector<Instruction*> accesses;
  find_accesses(element, accesses);
  for (Instruction* access : accesses) {
    IRBuilder<> builder(access);
    Value* index = builder.CreateSExt(element.getOperand(2), builder.getInt64Ty());
    Value* length = builder.getInt64(array->getNumElements());
    Value* is_outside = builder.CreateICmpUGE(index, length);
    if (is_outside == builder.getFalse()) continue;
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_outside, access, /*Unreachable=*/false));
    mark(builder, abi::kSubscriptMark, {index, length});
  }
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
  for (Argument& parameter : function.args()) copy_to_variable(parameter);
  SmallVector<AllocaInst*> variables;
  SmallVector<GetElementPtrInst*> elements;
  for (Instruction& instruction : instructions(function)) {
    if (auto* element = dyn_cast<GetElementPtrInst>(&instruction)) elements.push_back(element);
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
  for (GetElementPtrInst* element : elements) mark_subscript(*element);
  const auto outlived = filter_to_vector(variables, [](AllocaInst* each) { return may_be_outlived(*each); });
  for (AllocaInst* variable : variables) mark_variable(*variable, is_contained(outlived, variable));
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
