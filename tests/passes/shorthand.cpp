#include "shorthand.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>

#include "abi/memory.h"
#include "compiler/ir/primitives.h"

namespace lockstep::tests {
namespace {

using namespace llvm;

/// Each takes a word of its own.
void load_arguments(Function& kernel) {
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  for (Argument& argument : kernel.args()) {
    Type* type = argument.getType();
    Value* place = builder.CreateIntToPtr(builder.getInt32(8 * argument.getArgNo()),
                                          builder.getPtrTy(static_cast<unsigned>(abi::Space::Param)));
    Value* value = builder.CreateLoad(type->isPointerTy() ? builder.getInt64Ty() : type, place);
    value = builder.CreateBitOrPointerCast(value, type);
    value->takeName(&argument);
    argument.replaceAllUsesWith(value);
  }
}

void add_integers(GetElementPtrInst& element) {
  IRBuilder<> builder(&element);
  Value* address = emitGEPOffset(&builder, element.getDataLayout(), &element, /*NoAssumptions=*/true);
  if (auto* base = dyn_cast<IntToPtrInst>(element.getPointerOperand())) {
    address = builder.CreateAdd(base->getOperand(0), address);
  }
  Value* pointer = builder.CreateIntToPtr(address, element.getType());
  element.replaceAllUsesWith(pointer);
  element.eraseFromParent();
}

/// The parser's declarations lack the attributes that say what a primitive may touch.
void declare_primitives(Function& kernel) {
  SmallVector<std::pair<CallInst*, abi::Primitive>> calls;
  for (Instruction& instruction : instructions(kernel)) {
    if (const auto primitive = ir::primitive_of(&instruction))
      calls.emplace_back(cast<CallInst>(&instruction), *primitive);
  }
  for (Function& function : *kernel.getParent()) {
    if (function.getName().starts_with("lockstep.")) function.setName("");
  }
  for (auto [call, primitive] : calls) {
    IRBuilder<> builder(call);
    Value* declared = ir::call(builder, primitive, SmallVector<Value*>(call->args()));
    declared->takeName(call);
    call->replaceAllUsesWith(declared);
    call->eraseFromParent();
  }
}

}  // namespace

void expand_shorthand(Function& kernel) {
  load_arguments(kernel);
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    if (auto* element = dyn_cast<GetElementPtrInst>(&instruction)) add_integers(*element);
  }
  declare_primitives(kernel);
}

}  // namespace lockstep::tests
