// Shows the checker what nvcc makes of `__restrict__`, which a build for checking would otherwise ignore.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "abi/marks.h"
#include "abi/memory.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// On a kernel's parameter. It outlasts `noalias`.
constexpr StringLiteral kRestricted = "lockstep-restrict";

bool is_mark(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(abi::kMarkPrefix) &&
         call->getCalledFunction()->isDeclaration();
}

/// nvcc reads through the read-only cache what the kernel does nothing else with.
void mark_read_only(Argument& parameter) {
  SetVector<Value*> pointers;
  SmallVector<LoadInst*> loads;
  pointers.insert(&parameter);
  for (size_t next = 0; next < pointers.size(); ++next) {
    for (User* user : pointers[next]->users()) {
      auto* load = dyn_cast<LoadInst>(user);
      auto* copy = dyn_cast<MemTransferInst>(user);
      if (load && load->isSimple()) {
        loads.push_back(load);
      } else if (isa<GetElementPtrInst, PHINode, SelectInst, PtrToIntInst>(user)) {
        pointers.insert(user);
      } else if (!isa<ICmpInst>(user) && !is_mark(user) && !(copy && copy->getRawDest() != pointers[next])) {
        return;
      }
    }
  }
  for (LoadInst* load : loads) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, /*MaxLookup=*/0);
    if (objects.size() != 1) continue;
    IRBuilder<> builder(load);
    Type* global = builder.getPtrTy(static_cast<unsigned>(abi::Space::Global));
    load->setOperand(0, builder.CreateAddrSpaceCast(load->getPointerOperand(), global));
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  }
}

bool is_barrier(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getCalledFunction()->getName().starts_with("llvm.nvvm.bar");
}

/// It can be computed again anywhere from its operands.
bool is_pure(const Value* value) {
  const auto* call = dyn_cast<IntrinsicInst>(value);
  return isa<GetElementPtrInst, CastInst, BinaryOperator, CmpInst, SelectInst>(value) ||
         (call && call->doesNotAccessMemory() && !call->isConvergent());
}

/// Deeper expressions are left alone, which bounds the time.
constexpr unsigned kMaxDepth = 10;

bool is_same(const Value* a, const Value* b, unsigned depth = 0) {
  if (a == b) return true;
  if (depth == kMaxDepth || !is_pure(a) || !is_pure(b)) return false;
  const auto *first = cast<Instruction>(a), *second = cast<Instruction>(b);
  return first->isSameOperationAs(second) && all_of(zip(first->operands(), second->operands()), [&](const auto& pair) {
           return is_same(std::get<0>(pair), std::get<1>(pair), depth + 1);
         });
}

/// A load through such a pointer, whose value nvcc may take from an earlier access though a barrier lies between.
class RestrictedLoad {
 public:
  RestrictedLoad(LoadInst& load, MDNode& scopes) : load_(load), scopes_(scopes) {
    add_inputs(load.getPointerOperand());
  }

  /// The barriers that the value is kept across, by every thread that passes them.
  SmallVector<Instruction*> crossed(const DominatorTree& dominators, const PostDominatorTree& post_dominators) const {
    SmallVector<Instruction*> barriers;
    walk(load_, /*forwards=*/false, [&](Instruction& each) {
      if (is_barrier(each)) barriers.push_back(&each);
      return !gives_value(each) && !loses_value(each);
    });
    erase_if(barriers, [&](Instruction* barrier) {
      bool is_given = false, is_lost = false;
      walk(*barrier, /*forwards=*/false, [&](Instruction& each) {
        is_given |= gives_value(each);
        return !is_given && !loses_value(each);
      });
      walk(*barrier, /*forwards=*/true, [&](Instruction& each) {
        is_lost |= loses_value(each);
        return !is_lost && &each != &load_;
      });
      return !is_given || is_lost || !post_dominators.dominates(&load_, barrier) ||
             !all_of(inputs_, [&](const Value* input) { return dominators.dominates(input, barrier); });
    });
    return barriers;
  }

  /// Reads there as well, so that it races with whatever write the kept value would miss. The checker knows the form.
  void read_before(Instruction& barrier) const {
    IRBuilder<> builder(&barrier);
    builder.SetCurrentDebugLocation(load_.getDebugLoc());
    DenseMap<Value*, Value*> copies;
    Value* address =
        builder.CreateAddrSpaceCast(compute(builder, load_.getPointerOperand(), copies), builder.getPtrTy());
    FunctionType* type = FunctionType::get(builder.getInt16Ty(), {builder.getPtrTy()}, false);
    builder.CreateCall(InlineAsm::get(type, "ld.weak.L1::no_allocate.b8 $0, [$1];", "=h,l", true), address);
  }

 private:
  /// Visits the instructions along all paths from that one, for as long as `goes_on` says so.
  static void walk(Instruction& from, bool forwards, function_ref<bool(Instruction&)> goes_on) {
    SetVector<Instruction*> starts;
    const auto leave = [&](BasicBlock* block) {
      if (forwards)
        for (BasicBlock* next : successors(block)) starts.insert(&next->front());
      else
        for (BasicBlock* next : predecessors(block)) starts.insert(&next->back());
    };
    const auto step = [&](Instruction* each) { return forwards ? each->getNextNode() : each->getPrevNode(); };
    const auto follow = [&](Instruction* each, BasicBlock* block) {
      while (each && goes_on(*each)) each = step(each);
      if (!each) leave(block);
    };
    follow(step(&from), from.getParent());
    for (size_t next = 0; next < starts.size(); ++next) follow(starts[next], starts[next]->getParent());
  }

  void add_inputs(Value* value) {
    if (!isa<Instruction>(value) || !seen_.insert(value).second) return;
    if (!is_pure(value)) return void(inputs_.insert(value));
    for (Value* operand : cast<Instruction>(value)->operands()) add_inputs(operand);
  }

  static Value* compute(IRBuilder<>& builder, Value* value, DenseMap<Value*, Value*>& copies) {
    if (!is_pure(value)) return value;
    if (Value* known = copies.lookup(value)) return known;
    Instruction* copy = cast<Instruction>(value)->clone();
    for (Use& operand : copy->operands()) operand = compute(builder, operand, copies);
    return copies[value] = builder.Insert(copy);
  }

  bool names_scope(const MDNode* scopes) const {
    return scopes && is_contained(scopes->operands(), scopes_.getOperand(0).get());
  }

  bool gives_value(const Instruction& instruction) const {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    return pointer && names_scope(instruction.getMetadata(LLVMContext::MD_alias_scope)) &&
           getLoadStoreType(&instruction) == load_.getType() && is_same(pointer, load_.getPointerOperand());
  }

  /// It is at another constant offset from the same pointer.
  bool is_beside(const StoreInst& store) const {
    const DataLayout& layout = store.getDataLayout();
    int64_t own = 0, other = 0;
    const Value* base = GetPointerBaseWithConstantOffset(load_.getPointerOperand(), own, layout);
    return is_same(base, GetPointerBaseWithConstantOffset(store.getPointerOperand(), other, layout)) &&
           (own >= other + int64_t(layout.getTypeStoreSize(getLoadStoreType(&store))) ||
            other >= own + int64_t(layout.getTypeStoreSize(load_.getType())));
  }

  bool loses_value(const Instruction& instruction) const {
    if (inputs_.contains(&instruction)) return true;
    if (const auto* start = dyn_cast<NoAliasScopeDeclInst>(&instruction)) return names_scope(start->getScopeList());
    const auto* store = dyn_cast<StoreInst>(&instruction);
    return instruction.mayWriteToMemory() && !is_barrier(instruction) && !is_mark(&instruction) &&
           !gives_value(instruction) && !names_scope(instruction.getMetadata(LLVMContext::MD_noalias)) &&
           !(store && is_beside(*store));
  }

  LoadInst& load_;
  MDNode& scopes_;
  /// What its address is computed from.
  SmallPtrSet<const Value*, 8> inputs_, seen_;
};

void mark_kept_values(Function& function) {
  if (none_of(instructions(function), is_barrier)) return;
  const DominatorTree dominators(function);
  const PostDominatorTree post_dominators(function);
  std::vector<std::pair<RestrictedLoad, SmallVector<Instruction*>>> kept;
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    MDNode* scopes = load ? load->getMetadata(LLVMContext::MD_alias_scope) : nullptr;
    if (!scopes || scopes->getNumOperands() == 0) continue;
    const RestrictedLoad restricted(*load, *scopes);
    kept.emplace_back(restricted, restricted.crossed(dominators, post_dominators));
  }
  for (const auto& [load, barriers] : kept) {
    for (Instruction* barrier : barriers) load.read_before(*barrier);
  }
}

}  // namespace

void note_restricted_parameters(Function& function) {
  for (Argument& parameter : function.args()) {
    if (function.getCallingConv() == CallingConv::PTX_Kernel && parameter.hasNoAliasAttr())
      parameter.addAttr(Attribute::get(function.getContext(), kRestricted));
  }
}

bool mark_restricted_loads(Function& function) {
  mark_kept_values(function);
  for (Argument& parameter : function.args()) {
    if (function.getAttributes().hasParamAttr(parameter.getArgNo(), kRestricted)) mark_read_only(parameter);
  }
  return true;
}

}  // namespace lockstep::plugin
