#include "compiler/ir/passes.h"

#include <llvm/Passes/PassBuilder.h>

#include "base/error.h"

namespace lockstep::ir {

void run_passes(llvm::Function& function, std::string_view passes, llvm::TargetMachine* machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  llvm::FunctionPassManager manager;
  if (llvm::Error error = builder.parsePassPipeline(manager, passes)) {
    fail(Blame::Bug, "{}", llvm::toString(std::move(error)));
  }
  manager.run(function, functions);
}

}  // namespace lockstep::ir
