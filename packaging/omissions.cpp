// Takes the place of the parts of LLVM that a package leaves out.
#include <llvm/Plugins/PassPlugin.h>

extern "C" void lockstep_nothing() {}

// Debian's clang asks for this optimiser, which does nothing unless a flag turns it on.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}

// Debian's LLVM keeps a function for debuggers that calls this.
extern "C" const char* Z3_model_to_string() { return ""; }
