#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Scalar/SROA.h>

#include "abi/marks.h"
#include "abi/memory.h"
#include "toolchain/plugin/coverage.h"
#include "toolchain/plugin/dropped_results.h"
#include "toolchain/plugin/nvvm_modules.h"
#include "toolchain/plugin/passes.h"
#include "toolchain/plugin/strictness/strictness.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::opt<bool> checks_device("lockstep-check-device", cl::desc("Build device code for `lockstep check`"));
cl::opt<bool> checks_host("lockstep-check-host", cl::desc("Build host code for `lockstep check`"));
cl::opt<bool> debugs("lockstep-debug", cl::desc("Build device code for `lockstep debug`"));
cl::opt<bool> covers("lockstep-coverage", cl::desc("Count which parts of device code run"));
cl::opt<bool> fuses("lockstep-fmad", cl::desc("Fuse multiplications with additions in device code"));
cl::opt<std::string> math_library("lockstep-math-library", cl::desc("The path of libdevice.bc"));
cl::opt<std::string> nvvm_folder("lockstep-nvvm", cl::desc("The folder of libNVVM's modules"));
cl::opt<bool> flushes("lockstep-ftz", cl::desc("They flush subnormal floats to zero"));
// NOLINTEND(bugprone-throwing-static-initialization)

/// Enough to take scalars out of memory and to inline the headers' functions. None of it merges, moves or removes an
/// access or a barrier.
constexpr const char* kGentlePasses =
    "always-inline,cgscc(inline,function(sroa,instsimplify,simplifycfg,sroa,adce)),globaldce";

/// Takes temporaries out of memory, so that arithmetic is fused as in other builds. A variable that gdb can name has
/// its address taken, and stays.
constexpr const char* kDebugPasses = "always-inline,function(sroa,instsimplify)";

struct ForWholeModule : PassInfoMixin<ForWholeModule> {
  explicit ForWholeModule(void (*action)(Module&)) : action(action) {}

  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    action(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  void (*action)(Module&);
};

/// The action leaves the control flow alone, and says whether it changed anything.
struct ForDeviceFunction : PassInfoMixin<ForDeviceFunction> {
  explicit ForDeviceFunction(bool (*action)(Function&)) : action(action) {}

  PreservedAnalyses run(Function& function, FunctionAnalysisManager&) const {
    const bool changed = function.getParent()->getTargetTriple().isNVPTX() && action(function);
    return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }

  bool (*action)(Function&);
};

/// clang takes a static `__constant__` variable that this file's host code never names to keep its first value, but
/// a program that loads the module may look it up and write it.
void expose_constants(Module& module) {
  if (!module.getTargetTriple().isNVPTX()) return;
  for (GlobalVariable& variable : module.globals()) {
    const bool is_in_bank = variable.getAddressSpace() == static_cast<unsigned>(abi::Space::Constant);
    if (is_in_bank && variable.hasInternalLinkage()) variable.setExternallyInitialized(true);
  }
}

void define_device_module(Module& module) {
  if (!module.getTargetTriple().isNVPTX()) return;
  define_indices(module);
  apply_register_limits(module);
  link_math_builtins(module, math_library);
  if (!debugs) mark_routines(module);
  for (Function& function : module) {
    define_integer_operations(function);
    // Before the range of an index can decide a product. Variables hide the rest for now.
    let_hashes_wrap(function);
    define_conversions(function);
    read_bools_as_bytes(function);
  }
}

void limit_assumptions(Module& module) {
  if (!module.getTargetTriple().isNVPTX()) return;
  confine_restrict(module);
  for (Function& function : module) {
    // The optimiser would drop a store to constant memory.
    remove_unselectable(function, /*keeps_stores=*/checks_device);
    let_hashes_wrap(function);
    if (fuses) hide_zeros_of_sums(function);
    settle_undefined_operands(function);
  }
}

void mark_device_module(Module& module) {
  // Every `constexpr` of every header is here, and the checker would make room around each.
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.isConstant() && variable.hasWeakODRLinkage() && variable.use_empty()) variable.eraseFromParent();
  }
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // With no optimisation, clang forbids all inlining.
    function.removeFnAttr(Attribute::OptimizeNone);
    if (!debugs) function.removeFnAttr(Attribute::NoInline);
    mark_device_code(function);
    note_restricted_parameters(function);
  }
}

void prepare_for_debugger(Module& module) {
  embed_debug_info(module);
  for (Function& function : module) function.removeFnAttr(Attribute::OptimizeNone);
}

void finish_module(Module& module) {
  if (checks_host) watch_host_threads(module);
  for (Function& function : module) {
    if (module.getTargetTriple().isNVPTX()) {
      finish_integer_operations(function);
      if (fuses) fuse_multiply_adds(function);
      forbid_fusing(function);
      saturate_clamps(function);
      trap_where_unreachable(function);
      remove_unselectable(function, /*keeps_stores=*/checks_device);
      widen_copies(function);
      mark_rolled_loops(function);
    }
    if (checks_host) watch_host_accesses(function);
    if (function.getName().starts_with(abi::kRegisterLinkedSymbol)) function.setName(abi::kRegisterLinkedSymbol);
  }
  if (!module.getTargetTriple().isNVPTX()) return;
  annotate_managed(module);
  report_symbols(module);
}

void add_passes(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback([&builder](ModulePassManager& passes, OptimizationLevel) {
    if (!nvvm_folder.empty())
      passes.addPass(
          ForWholeModule([](Module& module) { link_nvvm_modules(module, {nvvm_folder.getValue(), fuses, flushes}); }));
    passes.addPass(ForWholeModule(object_where_used));
    passes.addPass(ForWholeModule(report_dropped_results));
    passes.addPass(ForWholeModule(refuse_indices_on_host));
    passes.addPass(ForWholeModule(describe_indices_on_host));
    passes.addPass(ForWholeModule(expose_constants));
    if (covers) passes.addPass(ForWholeModule(add_coverage));
    passes.addPass(ForWholeModule(define_device_module));
    if (checks_device) passes.addPass(ForWholeModule(mark_device_module));
    if (debugs) {
      passes.addPass(ForWholeModule(prepare_for_debugger));
      cantFail(builder.parsePassPipeline(passes, kDebugPasses));
    }
    if (!checks_device) return;
    passes.addPass(createModuleToFunctionPassAdaptor(SROAPass(SROAOptions::PreserveCFG)));
    passes.addPass(ForWholeModule(limit_assumptions));
    if (!debugs) cantFail(builder.parsePassPipeline(passes, kGentlePasses));
    passes.addPass(createModuleToFunctionPassAdaptor(ForDeviceFunction(unmark_variables)));
    cantFail(builder.parsePassPipeline(passes, "function(sroa,instsimplify,adce)"));
    passes.addPass(createModuleToFunctionPassAdaptor(ForDeviceFunction(mark_restricted_loads)));
  });
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager& passes, OptimizationLevel, ThinOrFullLTOPhase) {
        if (!checks_device) passes.addPass(ForWholeModule(limit_assumptions));
      });
  // Inlining has just shown which variables a callee leaves unset.
  builder.registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager& passes, OptimizationLevel level) {
    if (level == OptimizationLevel::O0) return;
    passes.addPass(createCGSCCToFunctionPassAdaptor(SROAPass(SROAOptions::ModifyCFG)));
    passes.addPass(createCGSCCToFunctionPassAdaptor(ForDeviceFunction(settle_undefined_operands)));
  });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(ForDeviceFunction(reveal_known_divisors)); });
  builder.registerOptimizerLastEPCallback([](ModulePassManager& passes, OptimizationLevel, ThinOrFullLTOPhase) {
    // Unoptimised code holds what nvcc would have dropped.
    if (!debugs) passes.addPass(ForWholeModule(apply_assemblers_rules));
    passes.addPass(ForWholeModule(finish_module));
  });
}

}  // namespace
}  // namespace lockstep::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Lockstep", "1", lockstep::plugin::add_passes};
}
