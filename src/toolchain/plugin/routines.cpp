#include "abi/routines.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

bool is_multiply_add(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained({Intrinsic::nvvm_fma_rn_f, Intrinsic::nvvm_fma_rn_d}, call->getIntrinsicID());
}

/// On the path that has most, with each loop run once.
unsigned multiply_adds_in(Function& function) {
  DenseMap<const BasicBlock*, unsigned> from;
  for (const BasicBlock* block : post_order(&function)) {
    unsigned after = 0;
    for (const BasicBlock* next : successors(block)) after = std::max(after, from.lookup(next));
    from[block] = after + count_if(*block, is_multiply_add);
  }
  return from.lookup(&function.getEntryBlock());
}

DISubprogram* describe_routine(DIBuilder& builder, StringRef name) {
  DIFile* const file = builder.createFile((abi::kRoutineFolder + name).str(), "");
  return builder.createFunction(file, name, "", file, 1, builder.createSubroutineType(builder.getOrCreateTypeArray({})),
                                1, DINode::FlagZero, DISubprogram::SPFlagDefinition);
}

void mark_routine(DIBuilder& builder, Function& function) {
  StringRef name = function.getName();
  if (function.isDeclaration() || function.getSubprogram() || !name.consume_front("__nv_")) return;
  const unsigned multiply_adds = multiply_adds_in(function);
  if (multiply_adds == 0) return;
  function.setSubprogram(describe_routine(builder, name));
  for (Instruction& instruction : instructions(function))
    instruction.setDebugLoc(DILocation::get(function.getContext(), multiply_adds, 0, function.getSubprogram()));
}

}  // namespace

void mark_routines(Module& module) {
  const NamedMDNode* const units = module.getNamedMetadata("llvm.dbg.cu");
  if (!units || units->getNumOperands() == 0) return;
  DIBuilder builder(module, /*AllowUnresolved=*/false, cast<DICompileUnit>(units->getOperand(0)));
  DISubprogram* const remainder = describe_routine(builder, abi::kRemainderRoutine);
  for (Function& function : module) {
    for (Instruction& each : instructions(function)) {
      if (is_contained({Instruction::URem, Instruction::SRem}, each.getOpcode()) &&
          !isa<Constant>(each.getOperand(1)) && each.getDebugLoc())
        each.setDebugLoc(DILocation::get(module.getContext(), 1, 0, remainder, each.getDebugLoc()));
    }
    mark_routine(builder, function);
  }
}

}  // namespace lockstep::plugin
