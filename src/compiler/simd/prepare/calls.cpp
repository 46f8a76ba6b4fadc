#include "compiler/simd/prepare/calls.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/passes.h"
#include "compiler/simd/prepare/call_stack.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// The instructions that the extra copies of one function may add.
constexpr size_t kInliningBudget = 50'000;
/// Those that peeling may leave of the functions that recurse.
constexpr size_t kPeelingBudget = 2'000;
constexpr unsigned kMostPeeledLevels = 2;

void inline_call(CallInst& call) {
  InlineFunctionInfo info;
  InlineFunction(call, info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
}

/// Lift makes a call through a pointer into a switch among direct calls, each after a test of the stack.
Instruction* dispatch_of(CallInst& call, const DominatorTree& dominators) {
  constexpr unsigned kMostBranches = 3;
  const DomTreeNode* node = dominators[call.getParent()];
  for (unsigned step = 0; step < kMostBranches && node && (node = node->getIDom()); ++step) {
    auto* choice = dyn_cast<SwitchInst>(node->getBlock()->getTerminator());
    if (choice && choice->getCondition()->getType()->isIntegerTy(64)) return choice;
  }
  return nullptr;
}

/// Its callee calls on only through pointers.
bool is_peeled(const CallInst* call) {
  Function& callee = *call->getCalledFunction();
  const DominatorTree dominators(callee);
  return all_of(calls_in(callee), [&](CallInst* each) { return dispatch_of(*each, dominators); });
}

/// Some of the function's calls, with those of one dispatch together.
SmallVector<Calls, 0> group(Function& function, ArrayRef<CallInst*> calls) {
  const DominatorTree dominators(function);
  MapVector<Instruction*, Calls> groups;
  for (CallInst* call : calls) {
    Instruction* dispatch = dispatch_of(*call, dominators);
    groups[dispatch ? dispatch : call].push_back(call);
  }
  return to_vector<0>(make_second_range(groups));
}

SetVector<Function*> reached_by(ArrayRef<CallInst*> calls) {
  SetVector<Function*> reached;
  for (CallInst* call : calls) reached.insert(call->getCalledFunction());
  for (size_t i = 0; i < reached.size(); ++i) {
    for (CallInst* call : calls_in(*reached[i])) reached.insert(call->getCalledFunction());
  }
  return reached;
}

/// Takes from the budget what the function's calls come to, if peeled for that many levels.
bool fits(Function& function, unsigned levels, size_t& budget) {
  const auto take = [&](const Function* callee) {
    const size_t size = callee->getInstructionCount();
    return std::exchange(budget, budget - std::min(size, budget)) >= size;
  };
  Calls kept;
  for (CallInst* call : calls_in(function)) {
    Function* callee = call->getCalledFunction();
    if (callee->getInstructionCount() > budget) return false;
    if (levels == 0 || !is_peeled(call)) {
      kept.push_back(call);
    } else if (!take(callee) || !fits(*callee, levels - 1, budget)) {
      return false;
    }
  }
  return all_of(group(function, kept), [&](const Calls& calls) { return all_of(reached_by(calls), take); });
}

/// Leads the calls to copies of all that they reach.
void give_own_callees(ArrayRef<CallInst*> calls) {
  DenseMap<Function*, Function*> copies;
  Calls redirected(calls);
  for (Function* function : reached_by(calls)) {
    ValueToValueMapTy values;
    copies[function] = CloneFunction(function, values);
    append_range(redirected, calls_in(*copies[function]));
  }
  for (CallInst* call : redirected) call->setCalledFunction(copies.at(call->getCalledFunction()));
}

/// Returns whether any number of levels fits the budget.
bool peel_calls(Function& kernel) {
  for (unsigned levels : reverse(seq_inclusive(0U, kMostPeeledLevels))) {
    if (size_t budget = kPeelingBudget; !fits(kernel, levels, budget)) continue;
    for (; levels > 0; --levels) {
      for (CallInst* call : calls_in(kernel)) {
        if (is_peeled(call)) inline_call(*call);
      }
    }
    return true;
  }
  return false;
}

/// Splitting results keeps structs out of the values that are saved.
void tidy(Function& function) {
  ir::run_passes(function, "sroa,instcombine<no-verify-fixpoint>");
  removeUnreachableBlocks(function);
}

void erase_callees(Function& kernel) {
  SmallVector<Function*> callees;
  for (Function& function : *kernel.getParent()) {
    if (&function != &kernel && !function.isDeclaration() && !function.hasAddressTaken()) callees.push_back(&function);
  }
  for (Function* callee : callees) callee->dropAllReferences();
  for (Function* callee : callees) callee->eraseFromParent();
}

}  // namespace

void inline_callees_first(Module& module) {
  std::vector<Function*> order;
  {
    CallGraph graph(module);
    for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
      Function* function = component->front()->getFunction();
      if (function && !function->isDeclaration() && !component.hasCycle()) order.push_back(function);
    }
  }
  for (Function* function : order) {
    ir::run_passes(*function, "sroa");
    const auto calls = callers_of(*function);
    if (calls.empty() || function->getInstructionCount() * (calls.size() - 1) > kInliningBudget) continue;
    for (CallInst* call : calls) inline_call(*call);
    if (function->use_empty()) function->eraseFromParent();
  }
}

void remove_calls(Function& kernel, bool peel) {
  inline_callees_first(*kernel.getParent());
  tidy(kernel);
  const SetVector<Function*> callees = reached_by(calls_in(kernel));
  if (callees.empty()) return;
  for (Function* callee : callees) tidy(*callee);
  const bool peeled = peel && peel_calls(kernel);
  if (peeled) tidy(kernel);
  const Calls all = calls_in(kernel);
  for (const Calls& calls : peeled ? group(kernel, all) : SmallVector<Calls, 0>{all}) {
    give_own_callees(calls);
    flatten_calls(kernel, calls);
  }
  erase_callees(kernel);
}

}  // namespace lockstep::simd
