#include "toolchain/plugin/nvvm_modules.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include <array>

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// The one whose number the mode is, where NVVM has one intrinsic for several of LLVM's. The mode may be a variable.
Value* by_mode(IRBuilder<>& builder, Value* mode, unsigned count, function_ref<Value*(unsigned)> make) {
  if (const auto* const known = dyn_cast<ConstantInt>(mode)) return make(known->getZExtValue() % count);
  Value* result = make(0);
  for (unsigned each = 1; each < count; ++each)
    result = builder.CreateSelect(builder.CreateICmpEQ(mode, builder.getInt32(each)), make(each), result);
  return result;
}

/// Null unless only NVVM has it.
Value* lower(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
  if (name == "llvm.nvvm.shfl.sync.i32") {
    constexpr std::array kModes = {Intrinsic::nvvm_shfl_sync_idx_i32p, Intrinsic::nvvm_shfl_sync_up_i32p,
                                   Intrinsic::nvvm_shfl_sync_down_i32p, Intrinsic::nvvm_shfl_sync_bfly_i32p};
    return by_mode(builder, operand(1), kModes.size(), [&](unsigned mode) {
      return builder.CreateIntrinsic(kModes[mode], {operand(0), operand(2), operand(3), operand(4)});
    });
  }
  if (name == "llvm.nvvm.vote.sync") {
    constexpr std::array kModes = {Intrinsic::nvvm_vote_all_sync, Intrinsic::nvvm_vote_any_sync,
                                   Intrinsic::nvvm_vote_uni_sync, Intrinsic::nvvm_vote_ballot_sync};
    return by_mode(builder, operand(1), kModes.size(), [&](unsigned mode) {
      Value* const vote = builder.CreateIntrinsic(kModes[mode], {operand(0), operand(2)});
      return builder.CreateInsertValue(Constant::getNullValue(call.getType()), vote, vote->getType()->isIntegerTy(1));
    });
  }
  if (name == "llvm.nvvm.match.all.sync.i32" || name == "llvm.nvvm.match.all.sync.i64") {
    return builder.CreateIntrinsic(
        name.ends_with("32") ? Intrinsic::nvvm_match_all_sync_i32p : Intrinsic::nvvm_match_all_sync_i64p,
        {operand(0), operand(1)});
  }
  return nullptr;
}

void lower_intrinsics(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    if (!function.isIntrinsic()) continue;
    for (User* const user : make_early_inc_range(function.users())) {
      auto* const call = dyn_cast<CallInst>(user);
      Value* const lowered = call ? lower(*call, function.getName()) : nullptr;
      if (!lowered) continue;
      call->replaceAllUsesWith(lowered);
      call->eraseFromParent();
    }
    if (function.use_empty()) function.eraseFromParent();
  }
}

/// What clang would have said of each function.
void describe_functions(Module& module, const NvvmSettings& settings, bool is_library) {
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.setConvergent();
    function.addFnAttr(Attribute::NullPointerIsValid);
    if (settings.flushes) function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    if (is_library || !settings.fuses) continue;
    for (Instruction& each : instructions(function)) {
      if (isa<BinaryOperator>(each) && isa<FPMathOperator>(each)) each.setHasAllowContract(true);
    }
  }
}

/// What is wrong with it, if anything.
std::string objection_to(Module& module) {
  if (const NamedMDNode* const versions = module.getNamedMetadata("nvvmir.version")) {
    for (const MDNode* const version : versions->operands()) {
      const auto* const major =
          version->getNumOperands() ? mdconst::dyn_extract<ConstantInt>(version->getOperand(0)) : nullptr;
      if (!major || !major->equalsInt(kNvvmIrMajor)) return "incompatible IR detected: its version is not 2";
    }
  }
  if (!module.getTargetTriple().empty() && module.getTargetTriple().getArch() != Triple::nvptx64)
    return "Invalid target triple '" + module.getTargetTriple().str() + "'";
  std::string text;
  raw_string_ostream stream(text);
  bool has_bad_lines = false;
  if (verifyModule(module, &stream, &has_bad_lines)) return text;
  if (has_bad_lines) StripDebugInfo(module);
  return "";
}

std::unique_ptr<Module> read_module(const std::filesystem::path& file, Module& whole) {
  LLVMContext& context = whole.getContext();
  SMDiagnostic error;
  // The text names its values, and clang's context would drop those names.
  context.setDiscardValueNames(false);
  std::unique_ptr<Module> module = parseIRFile(
      file.native(), error, context, ParserCallbacks([&](StringRef, StringRef) { return whole.getDataLayoutStr(); }));
  const std::string objection =
      module ? objection_to(*module) : "line " + std::to_string(error.getLineNo()) + ": " + error.getMessage().str();
  if (!objection.empty()) {
    context.emitError("module " + file.stem().native() + ": " + objection);
    return nullptr;
  }
  module->setTargetTriple(whole.getTargetTriple());
  lower_intrinsics(*module);
  return module;
}

}  // namespace

void link_nvvm_modules(Module& module, const NvvmSettings& settings) {
  const auto keep_inside = [](Module& linked, const StringSet<>& taken) {
    internalizeModule(linked, [&](const GlobalValue& value) { return !taken.contains(value.getName()); });
  };
  for (const bool is_lazy : {false, true}) {
    for (size_t index = 0;; ++index) {
      const std::filesystem::path file = nvvm_module_file(settings.folder, index, is_lazy);
      if (!exists(file) && !exists(nvvm_module_file(settings.folder, index, !is_lazy))) break;
      if (!exists(file)) continue;
      std::unique_ptr<Module> part = read_module(file, module);
      if (!part) return;
      describe_functions(*part, settings, is_lazy);
      if (is_lazy ? Linker::linkModules(module, std::move(part), Linker::LinkOnlyNeeded, keep_inside)
                  : Linker::linkModules(module, std::move(part)))
        return;
    }
  }
  if (settings.flushes) module.setModuleFlag(Module::Override, "nvvm-reflect-ftz", 1U);
}

}  // namespace lockstep::plugin
