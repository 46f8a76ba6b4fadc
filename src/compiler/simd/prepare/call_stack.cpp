#include "compiler/simd/prepare/call_stack.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/passes.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/liveness.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kStackSlotBytes = 8;
/// Lifted functions rely on this of the stack's top.
constexpr unsigned kStackAlignment = 16;

Function* device_callee(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

class CallFlattener {
 public:
  explicit CallFlattener(Function& kernel) : kernel_(kernel), builder_(kernel.getContext()) {}

  void run(ArrayRef<CallInst*> calls) {
    routines_[&kernel_];
    add_sites(calls);
    for (size_t i = 1; i < routines_.size(); ++i) add_sites(calls_in(*routines_.begin()[i].first));
    returned_top_ = new_slot(builder_.getInt32Ty());
    for (auto& [function, routine] : routines_) open_interface(*function, routine);
    for (auto& [function, routine] : routines_) demote_values(*function);
    for (auto& [function, routine] : routines_) {
      if (function != &kernel_) absorb(*function);
    }
    for (CallInst* call : calls) zero(routine_slots_, *call);
    for (Site& site : sites_) lower_call(site);
    for (auto& [function, routine] : routines_) {
      if (function != &kernel_) function->eraseFromParent();
    }
    zero(kernel_slots_, *kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    ir::run_passes(kernel_, "sroa");
  }

 private:
  struct Routine {
    BasicBlock* entry = nullptr;
    SmallVector<AllocaInst*> arguments;
    AllocaInst* result = nullptr;
    SmallVector<SwitchInst*> returns;
  };

  struct Site {
    CallInst* call;
    BasicBlock* continuation;
    SmallVector<AllocaInst*> live;
  };

  AllocaInst* new_slot(Type* type) {
    return routine_slots_.emplace_back(new AllocaInst(type, 0, "", kernel_.getEntryBlock().begin()));
  }

  Value* stack_pointer(Value* top, int offset) {
    return builder_.CreateIntToPtr(builder_.CreateAdd(top, builder_.getInt32(offset)),
                                   builder_.getPtrTy(static_cast<unsigned>(abi::Space::Local)));
  }

  void add_sites(ArrayRef<CallInst*> calls) {
    for (CallInst* call : calls) {
      routines_[call->getCalledFunction()];
      sites_.push_back({call, nullptr, {}});
    }
  }

  /// Passes the function's arguments and result through slots.
  void open_interface(Function& function, Routine& routine) {
    if (&function == &kernel_) return;
    routine.entry = &function.getEntryBlock();
    builder_.SetInsertPoint(routine.entry->begin());
    Value* top = nullptr;
    for (Argument& argument : function.args()) {
      routine.arguments.push_back(new_slot(argument.getType()));
      Value* value = builder_.CreateLoad(argument.getType(), routine.arguments.back());
      argument.replaceAllUsesWith(value);
      if (!top) top = value;
    }
    if (!function.getReturnType()->isVoidTy()) routine.result = new_slot(function.getReturnType());

    BasicBlock* nowhere = BasicBlock::Create(function.getContext(), "", &function);
    new UnreachableInst(function.getContext(), nowhere);
    for (BasicBlock& block : function) {
      auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
      if (!exit) continue;
      builder_.SetInsertPoint(exit);
      if (routine.result) builder_.CreateStore(exit->getReturnValue(), routine.result);
      builder_.CreateStore(top, returned_top_);
      Value* number = builder_.CreateLoad(builder_.getInt32Ty(), stack_pointer(top, -int{kStackSlotBytes}));
      routine.returns.push_back(builder_.CreateSwitch(number, nowhere));
      exit->eraseFromParent();
    }
    for (CallInst* call : callers_of(function)) {
      Site& site = *find_if(sites_, [&](const Site& each) { return each.call == call; });
      site.continuation = call->getParent()->splitBasicBlock(call->getNextNode());
      builder_.SetInsertPoint(site.continuation->begin());
      if (routine.result) call->replaceAllUsesWith(builder_.CreateLoad(call->getType(), routine.result));
    }
  }

  /// Moves each value that is live across a call to a slot, as jumps will no longer respect dominance.
  void demote_values(Function& function) {
    std::vector<Instruction*> values;
    for (Instruction& instruction : instructions(function)) {
      if (!isa<AllocaInst>(instruction) && instruction.isUsedOutsideOfBlock(instruction.getParent())) {
        values.push_back(&instruction);
      }
    }
    for (Instruction* value : values) {
      const BlockSet live = live_in_blocks(*value);
      AllocaInst* slot = DemoteRegToStack(*value);
      slot->moveBefore(kernel_.getEntryBlock().begin());
      (&function == &kernel_ ? kernel_slots_ : routine_slots_).push_back(slot);
      if (&function == &kernel_) continue;
      for (Site& site : sites_) {
        if (live.contains(site.continuation)) site.live.push_back(slot);
      }
    }
  }

  void absorb(Function& function) {
    DISubprogram* scope = kernel_.getSubprogram();
    DenseMap<const MDNode*, MDNode*> cache;
    for (Instruction& instruction : instructions(function)) {
      const DebugLoc location = instruction.getDebugLoc();
      if (!location) continue;
      DILocation* site = DILocation::get(kernel_.getContext(), 0, 0, scope);
      instruction.setDebugLoc(DILocation::get(kernel_.getContext(), location.getLine(), location.getCol(),
                                              location.getScope(),
                                              DebugLoc::appendInlinedAt(location, site, kernel_.getContext(), cache)));
    }
    kernel_.splice(kernel_.end(), &function);
  }

  /// Calls `visit` with the indices and the type of each scalar in the type.
  static void for_each_scalar(Type* type, function_ref<void(ArrayRef<unsigned>, Type*)> visit) {
    if (!type->isStructTy()) return visit({}, type);
    for (unsigned i = 0; i < type->getStructNumElements(); ++i) visit({i}, type->getStructElementType(i));
  }

  /// Copies the slots to or from the stack, below the call's number.
  void transfer(ArrayRef<AllocaInst*> slots, Value* top, bool save) {
    int offset = -int{kStackSlotBytes};
    for (AllocaInst* slot : slots) {
      Value* whole = builder_.CreateLoad(slot->getAllocatedType(), slot);
      for_each_scalar(whole->getType(), [&](ArrayRef<unsigned> field, Type* type) {
        Value* pointer = stack_pointer(top, offset -= kStackSlotBytes);
        Type* stored = type->isIntegerTy(1) ? builder_.getInt32Ty() : type;
        if (save) {
          Value* value = field.empty() ? whole : builder_.CreateExtractValue(whole, field);
          builder_.CreateStore(builder_.CreateZExtOrBitCast(value, stored), pointer);
        } else {
          Value* value = builder_.CreateTruncOrBitCast(builder_.CreateLoad(stored, pointer), type);
          whole = field.empty() ? value : builder_.CreateInsertValue(whole, value, field);
        }
      });
      if (!save) builder_.CreateStore(whole, slot);
    }
  }

  void lower_call(Site& site) {
    Routine& callee = routines_[site.call->getCalledFunction()];
    ConstantInt* number = builder_.getInt32(&site - sites_.data());
    unsigned bytes = kStackSlotBytes;
    for (AllocaInst* slot : site.live) {
      for_each_scalar(slot->getAllocatedType(), [&](auto, auto) { bytes += kStackSlotBytes; });
    }

    builder_.SetInsertPoint(site.call);
    Value* top = builder_.CreateAnd(
        builder_.CreateAdd(site.call->getArgOperand(0), builder_.getInt32(bytes + kStackAlignment - 1)),
        builder_.getInt32(-kStackAlignment));
    ir::call(builder_, Primitive::ReserveLocal, {top});
    builder_.CreateStore(number, stack_pointer(top, -int{kStackSlotBytes}));
    transfer(site.live, top, /*save=*/true);
    for (auto [index, slot] : enumerate(callee.arguments)) {
      builder_.CreateStore(index == 0 ? top : site.call->getArgOperand(index), slot);
    }
    site.call->getParent()->getTerminator()->setSuccessor(0, callee.entry);

    builder_.SetInsertPoint(site.continuation->begin());
    builder_.SetCurrentDebugLocation(site.call->getDebugLoc());
    transfer(site.live, builder_.CreateLoad(builder_.getInt32Ty(), returned_top_), /*save=*/false);
    for (SwitchInst* exit : callee.returns) exit->addCase(number, site.continuation);
    site.call->eraseFromParent();
  }

  /// Paths that no thread takes now reach uses without a definition, and must not bring undefined values.
  void zero(ArrayRef<AllocaInst*> slots, Instruction& before) {
    builder_.SetInsertPoint(&before);
    for (AllocaInst* slot : slots) builder_.CreateStore(Constant::getNullValue(slot->getAllocatedType()), slot);
  }

  Function& kernel_;
  IRBuilder<> builder_;
  MapVector<Function*, Routine> routines_;
  std::vector<Site> sites_;
  /// The other functions' slots live only from one of the kernel's calls to its return.
  SmallVector<AllocaInst*> kernel_slots_, routine_slots_;
  /// The first argument of the function that returned last.
  AllocaInst* returned_top_ = nullptr;
};

}  // namespace

Calls calls_in(Function& function) {
  Calls calls;
  for (Instruction& instruction : instructions(function)) {
    if (device_callee(instruction)) calls.push_back(cast<CallInst>(&instruction));
  }
  return calls;
}

Calls callers_of(Function& function) {
  Calls calls;
  for (User* user : function.users()) {
    if (device_callee(*user) == &function) calls.push_back(cast<CallInst>(user));
  }
  return calls;
}

void flatten_calls(Function& kernel, ArrayRef<CallInst*> calls) { CallFlattener(kernel).run(calls); }

}  // namespace lockstep::simd
