#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "abi/marks.h"
#include "toolchain/plugin/cluster_dims.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {

using namespace llvm;

namespace {

/// With no sides, the launch must give them.
std::string cluster_sides(const GlobalVariable* arguments) {
  std::string sides;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto* side =
        arguments ? dyn_cast_or_null<ConstantInt>(arguments->getInitializer()->getAggregateElement(axis)) : nullptr;
    sides += (axis == 0 ? "" : ",") + std::to_string(side ? side->getZExtValue() : arguments != nullptr);
  }
  return sides;
}

}  // namespace

void apply_register_limits(Module& module) {
  GlobalVariable* annotations = module.getGlobalVariable("llvm.global.annotations");
  if (!annotations) return;
  // Each has its subject, its text, a file, a line and its arguments.
  for (Value* entry : annotations->getInitializer()->operands()) {
    const auto field = [&](unsigned index) { return cast<Constant>(entry)->getOperand(index)->stripPointerCasts(); };
    auto* kernel = dyn_cast<Function>(field(0));
    auto* arguments = dyn_cast<GlobalVariable>(field(4));
    StringRef text;
    if (!kernel || !getConstantStringInfo(field(1), text)) continue;
    if (text == kClusterAnnotation) kernel->addFnAttr("nvvm.cluster_dim", cluster_sides(arguments));
    if (!arguments) continue;
    const auto* count = dyn_cast_or_null<ConstantInt>(arguments->getInitializer()->getAggregateElement(0U));
    if (text == StringRef(abi::kMaxRegistersAnnotation) && count && count->getSExtValue() > 0)
      kernel->addFnAttr("nvvm.maxnreg", std::to_string(count->getZExtValue()));
  }
  annotations->eraseFromParent();
}

}  // namespace lockstep::plugin
