#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// Whether other threads' accesses may be ordered with this one's here, leaving aside callees that have a body.
bool may_synchronize(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (!call) return instruction.isAtomic();
  if (call->onlyAccessesInaccessibleMemory() || call->doesNotReturn()) return false;
  if (isa<MemIntrinsic, LifetimeIntrinsic>(call)) return false;
  if (isa<IntrinsicInst>(call) || call->isInlineAsm()) return !call->onlyReadsMemory();
  const Function* callee = call->getCalledFunction();
  return !callee || callee->isInterposable() || (callee->isDeclaration() && callee->getName() != "vprintf");
}

SetVector<Function*> synchronizing_functions(Module& module) {
  SetVector<Function*> found;
  for (Function& function : module) {
    if (any_of(instructions(function), may_synchronize)) found.insert(&function);
  }
  for (size_t next = 0; next < found.size(); ++next) {
    for (User* user : found[next]->users()) {
      if (auto* call = dyn_cast<CallBase>(user)) found.insert(call->getFunction());
    }
  }
  return found;
}

/// The objects that a plain load or store may touch. Empty unless all are known.
SmallVector<const Value*> objects_of(const Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access) || access.isAtomic() || access.isVolatile()) return {};
  SmallVector<const Value*> objects;
  getUnderlyingObjects(getLoadStorePointerOperand(&access), objects);
  if (!all_of(objects, IsaPred<Argument, GlobalVariable, AllocaInst>)) return {};
  return objects;
}

void replace_noalias_with_scopes(Function& function) {
  LLVMContext& context = function.getContext();
  MDBuilder metadata(context);
  MDNode* domain = nullptr;
  SmallVector<std::pair<const Value*, MDNode*>> scopes;
  for (Argument& argument : function.args()) {
    if (!argument.hasNoAliasAttr() || argument.hasStructRetAttr()) continue;
    argument.removeAttr(Attribute::NoAlias);
    if (!domain) domain = metadata.createAnonymousAliasScopeDomain();
    scopes.emplace_back(&argument, metadata.createAnonymousAliasScope(domain));
    // The promise holds within one call, which matters once that is inlined in a loop.
    IRBuilder<>(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateNoAliasScopeDeclaration(MDNode::get(context, scopes.back().second));
  }
  if (scopes.empty()) return;
  for (Instruction& access : instructions(function)) {
    const SmallVector<const Value*> objects = objects_of(access);
    if (objects.empty()) continue;
    SmallVector<Metadata*> own, others;
    for (const auto& [argument, scope] : scopes) (is_contained(objects, argument) ? own : others).push_back(scope);
    if (!others.empty()) access.setMetadata(LLVMContext::MD_noalias, MDNode::get(context, others));
    if (own.size() == objects.size()) access.setMetadata(LLVMContext::MD_alias_scope, MDNode::get(context, own));
  }
}

}  // namespace

void confine_restrict(Module& module) {
  for (Function* function : synchronizing_functions(module)) replace_noalias_with_scopes(*function);
}

}  // namespace lockstep::plugin
