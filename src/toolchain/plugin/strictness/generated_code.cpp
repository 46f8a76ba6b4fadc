// The rules that depend on which code is generated, and those of NVIDIA's assembler.
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "abi/memory.h"
#include "toolchain/plugin/strictness/objections.h"
#include "toolchain/plugin/strictness/strictness.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// An instruction that starts so, and has that in its name.
struct Feature {
  StringRef start, part;
  int oldest;
};

/// Those that came after sm_75, newest first.
constexpr Feature kFeatures[] = {
    {"cp.async.bulk", "", 90},
    {"cp.reduce.async", "", 90},
    {"stmatrix.", "", 90},
    {"elect.", "", 90},
    {"griddepcontrol.", "", 90},
    {"mapa.", "", 90},
    {"getctarank.", "", 90},
    {"st.async", "", 90},
    {"red.async", "", 90},
    {"fence.proxy.async", "", 90},
    {"fence.", ".cluster", 90},
    {"barrier.cluster", "", 90},
    {"%cluster", "", 90},
    {"mbarrier.try_wait", "", 90},
    {"mbarrier.", "_tx", 90},
    {"add.", ".bf16", 90},
    {"sub.", ".bf16", 90},
    {"mul.", ".bf16", 90},
    {"setp.", ".bf16", 90},
    {"ex2.", ".bf16", 90},
    {"tanh.", ".bf16", 90},
    {"atom.", ".bf16", 90},
    {"red.", ".bf16", 90},
    {"atom.", ".v2.", 90},
    {"atom.", ".v4.", 90},
    {"red.", ".v2.", 90},
    {"red.", ".v4.", 90},
    {"add.", ".u16x2", 90},
    {"add.", ".s16x2", 90},
    {"min.", ".s16x2", 90},
    {"max.", ".s16x2", 90},
    {"min.", ".u16x2", 90},
    {"max.", ".u16x2", 90},
    {"min.", ".relu", 90},
    {"max.", ".relu", 90},
    {"cvt.rn.", ".tf32", 90},
    {"mma.sync.aligned.m16", ".f64", 90},
    {"mma.", ".e4m3", 89},
    {"mma.", ".e5m2", 89},
    {"cvt.", ".e4m3", 89},
    {"cvt.", ".e5m2", 89},
    {"min.", ".xorsign", 86},
    {"max.", ".xorsign", 86},
    {"cp.async", "", 80},
    {"redux.", "", 80},
    {"mbarrier.", "", 80},
    {"createpolicy.", "", 80},
    {"discard.", "", 80},
    {"applypriority.", "", 80},
    {"prefetch.", ".L2::", 80},
    {"", ".L2::cache_hint", 80},
    {"", ".L2::256B", 80},
    {"", ".bf16", 80},
    {"", ".tf32", 80},
    {"", ".relu", 80},
    {"mma.sp", "", 80},
    {"mma.", ".m16n8k16", 80},
    {"mma.", ".m16n8k32", 80},
    {"mma.", ".m16n8k64", 80},
    {"mma.", ".m16n8k128", 80},
    {"mma.", ".m16n8k256", 80},
    {"mma.", ".and.popc", 80},
    {"mma.", ".f64", 80},
    {"cvt.", ".f16x2.f32", 80},
    {"min.", ".f16", 80},
    {"max.", ".f16", 80},
    {"min.", ".NaN", 80},
    {"max.", ".NaN", 80},
};

bool is_kernel(const Function& function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel && !function.isDeclaration();
}

/// Adds the functions and variables that the code of those in the set names, and so on.
void close_over_code(SetVector<const Constant*>& reached) {
  const auto add_operands = [&](const User& user) {
    for (const Value* operand : user.operands()) {
      if (isa<GlobalValue, ConstantExpr>(operand)) reached.insert(cast<Constant>(operand));
    }
  };
  for (size_t index = 0; index < reached.size(); ++index) {
    if (isa<ConstantExpr>(reached[index])) add_operands(*reached[index]);
    if (const auto* function = dyn_cast<Function>(reached[index])) for_each(instructions(*function), add_operands);
  }
}

SetVector<const Constant*> reached_by_kernels(const Module& module) {
  SetVector<const Constant*> reached;
  for (const Function& function : module) {
    if (is_kernel(function)) reached.insert(&function);
  }
  close_over_code(reached);
  return reached;
}

/// nvcc drops a variable that is only written.
bool may_be_read(const Value& address) {
  return any_of(address.uses(), [](const Use& use) {
    const User* user = use.getUser();
    if (isa<GEPOperator, AddrSpaceCastOperator>(user)) return may_be_read(*user);
    return !isa<StoreInst>(user) || use.getOperandNo() != StoreInst::getPointerOperandIndex();
  });
}

uint64_t shared_bytes(const SetVector<const Constant*>& reached) {
  uint64_t bytes = 0;
  for (const Constant* each : reached) {
    const auto* variable = dyn_cast<GlobalVariable>(each);
    if (variable && variable->getAddressSpace() == static_cast<unsigned>(abi::Space::Shared) && may_be_read(*variable))
      bytes += variable->getDataLayout().getTypeAllocSize(variable->getValueType());
  }
  return bytes;
}

void check_shared_memory(const Module& module, Objections& objections) {
  constexpr uint64_t kMostBytes = 49152;
  SetVector<const Constant*> variables;
  for (const GlobalVariable& variable : module.globals()) variables.insert(&variable);
  if (objections.flags.is_architecture_specific || shared_bytes(variables) <= kMostBytes) return;
  for (const Function& kernel : make_filter_range(module, is_kernel)) {
    SetVector<const Constant*> reached;
    reached.insert(&kernel);
    close_over_code(reached);
    const uint64_t bytes = shared_bytes(reached);
    if (bytes <= kMostBytes) continue;
    objections.refuse(objections.kernels.lookup(kernel.getName()),
                      "the kernel has " + Twine(bytes) +
                          " bytes of static shared memory, and the limit is 49152; use "
                          "extern __shared__, with cudaFuncAttributeMaxDynamicSharedMemorySize");
  }
}

void check_word(StringRef word, clang::SourceLocation place, Objections& objections) {
  constexpr int kFirstWithoutThem = 70;
  if ((word.starts_with("shfl.") || word.starts_with("vote.")) && !word.contains(".sync") &&
      objections.flags.architecture >= kFirstWithoutThem)
    return objections.refuse(place, "'" + word + "' needs .sync from sm_70 on");
  if ((word.starts_with("wgmma.") || word.starts_with("setmaxnreg.") || word.starts_with("tensormap.replace")) &&
      !objections.flags.is_architecture_specific)
    return objections.refuse(place, "'" + word + "' needs -gencode arch=compute_90a,code=sm_90a");
  const auto* feature =
      find_if(kFeatures, [&](const Feature& each) { return word.starts_with(each.start) && word.contains(each.part); });
  // Such a word is the type of a declaration.
  if (feature == std::end(kFeatures) || word.starts_with('.') || feature->oldest <= objections.flags.architecture)
    return;
  objections.raise({place, objections.needs_architecture("'" + word + "'", feature->oldest)});
}

/// Where the user wrote it, if it is a statement of inline PTX.
clang::SourceLocation place_of_asm(const Instruction& instruction, const Objections& objections) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const MDNode* places = call && call->isInlineAsm() ? call->getMetadata("srcloc") : nullptr;
  if (!places) return {};
  const auto place =
      clang::SourceLocation::getFromRawEncoding(mdconst::extract<ConstantInt>(places->getOperand(0))->getZExtValue());
  return objections.is_users(place) ? place : clang::SourceLocation();
}

void check_inline_ptx(const Module& module, Objections& objections) {
  std::optional<SetVector<const Constant*>> reached;
  DenseSet<clang::SourceLocation> checked;
  for (const Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      const clang::SourceLocation place = place_of_asm(instruction, objections);
      if (place.isInvalid()) continue;
      if (!reached) reached = reached_by_kernels(module);
      if (!reached->contains(&function) || !checked.insert(place).second) continue;
      SmallVector<StringRef> words;
      for (const StringRef line :
           split(cast<InlineAsm>(cast<CallInst>(instruction).getCalledOperand())->getAsmString(), '\n'))
        SplitString(line.split("//").first, words, " \t,;{}[]$");
      for (const StringRef word : words) check_word(word, place, objections);
    }
  }
}

}  // namespace

void object_where_used(Module& module) {
  Objections* objections = Objections::current();
  if (!objections || objections->pending.empty()) return;
  const SetVector<const Constant*> reached = reached_by_kernels(module);
  for (const Objections::Pending& pending : std::exchange(objections->pending, {})) {
    const bool is_used = any_of(pending.mangled_names, [&](const std::string& name) {
      const Function* function = module.getFunction(name);
      return function && !function->isDeclaration() && (!pending.needs_kernel || reached.contains(function));
    });
    if (is_used) objections->raise(pending.objection);
  }
}

void apply_assemblers_rules(Module& module) {
  Objections* objections = Objections::current();
  if (!objections || !module.getTargetTriple().isNVPTX()) return;
  check_shared_memory(module, *objections);
  check_inline_ptx(module, *objections);
}

}  // namespace lockstep::plugin
