#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "abi/dim3.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;
using namespace llvm::Intrinsic;

struct Index {
  const char* name;
  std::array<ID, 3> registers;
};

constexpr auto kIndices = std::to_array<Index>({
    {"threadIdx", {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z}},
    {"blockIdx", {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z}},
    {"blockDim", {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z}},
    {"gridDim", {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_nctaid_z}},
});

/// A load of one member reads its register.
void read_registers(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->getType()->isIntegerTy(32) || !isa<Constant>(load->getPointerOperand())) continue;
    int64_t offset = 0;
    const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, function.getDataLayout());
    const auto* index = find_if(kIndices, [&](const Index& each) { return base->getName() == each.name; });
    if (index == kIndices.end() || !is_contained({0, 4, 8}, offset)) continue;
    load->replaceAllUsesWith(IRBuilder(load).CreateIntrinsic(index->registers[offset / 4], {}));
    load->eraseFromParent();
  }
}

/// A function that needs the whole variable, as for a reference, gets a copy.
Value* copy_in(Function& function, const GlobalVariable& variable, const Index& index) {
  IRBuilder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), index.registers.size()));
  for (const auto [axis, special] : enumerate(index.registers)) {
    builder.CreateStore(builder.CreateIntrinsic(special, {}),
                        builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, axis));
  }
  copy->setName(variable.getName());
  return copy;
}

void define_index(GlobalVariable& variable, const Index& index) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function*, Value*> copies;
  for (User* user : make_early_inc_range(variable.users())) {
    // clang names a variable by its generic address.
    auto* generic = dyn_cast<AddrSpaceCastInst>(user);
    if (!generic) continue;
    Value*& copy = copies[generic->getFunction()];
    if (!copy) copy = copy_in(*generic->getFunction(), variable, index);
    generic->replaceAllUsesWith(copy);
    generic->eraseFromParent();
  }
  if (variable.use_empty()) variable.eraseFromParent();
}

void refuse_on_host(GlobalVariable& variable) {
  convertUsersOfConstantsToInstructions({&variable});
  for (const User* user : variable.users()) {
    const auto* use = dyn_cast<Instruction>(user);
    if (!use) continue;
    use->getContext().diagnose(DiagnosticInfoUnsupported(
        *use->getFunction(), "'" + variable.getName() + "' exists only in __global__ and __device__ functions",
        use->getDebugLoc()));
  }
}

void define_warp_size(GlobalVariable& variable) {
  variable.setInitializer(ConstantInt::get(variable.getValueType(), abi::kWarpSize));
  variable.setLinkage(GlobalValue::PrivateLinkage);
  variable.setConstant(true);
  variable.setExternallyInitialized(false);
}

}  // namespace

void define_indices(Module& module) {
  for (Function& function : module) read_registers(function);
  for (const Index& index : kIndices) {
    if (GlobalVariable* variable = module.getGlobalVariable(index.name)) define_index(*variable, index);
  }
  if (GlobalVariable* variable = module.getGlobalVariable("warpSize")) define_warp_size(*variable);
}

void refuse_indices_on_host(Module& module) {
  // Other languages may use the names, and only a CUDA source is told of a toolkit.
  if (module.getTargetTriple().isNVPTX() || module.getSDKVersion().empty()) return;
  for (const Index& index : kIndices) {
    if (GlobalVariable* variable = module.getGlobalVariable(index.name)) refuse_on_host(*variable);
  }
}

}  // namespace lockstep::plugin
