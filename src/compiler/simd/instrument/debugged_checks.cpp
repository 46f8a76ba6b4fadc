#include "compiler/simd/instrument/debugged_checks.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/passes.h"
#include "compiler/simd/instrument/undefined_bits.h"
#include "compiler/simd/instrument/waiting_events.h"
#include "compiler/simd/prepare/calls.h"

namespace lockstep::simd {

void prepare_checks_for_debugger(llvm::Module& module) {
  inline_callees_first(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    ir::run_passes(function, "sroa,early-cse,loop-simplify");
    track_undefined_bits(function);
    mark_waiting_events(function);
  }
}

}  // namespace lockstep::simd
