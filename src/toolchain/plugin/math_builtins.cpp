#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

/// C's math functions that are no PTX instruction.
constexpr StringLiteral kFunctions[] = {
    "acos",  "acosh",  "asin",      "asinh",   "atan",   "atan2", "atanh", "cbrt", "cos",   "cosh",
    "erf",   "erfc",   "exp",       "exp10",   "exp2",   "expm1", "fdim",  "fmod", "hypot", "ilogb",
    "ldexp", "lgamma", "llrint",    "llround", "log",    "log10", "log1p", "log2", "logb",  "nextafter",
    "pow",   "powi",   "remainder", "remquo",  "scalbn", "sin",   "sinh",  "tan",  "tanh",  "tgamma"};

/// The library's name for what a builtin has become, which is an intrinsic or a function of the C library.
std::optional<std::string> library_name(const Function& callee) {
  if (!callee.isDeclaration() || callee.use_empty() || callee.arg_empty()) return std::nullopt;
  const Type* type = callee.getArg(0)->getType();
  if (!type->isFloatTy() && !type->isDoubleTy()) return std::nullopt;
  StringRef name = callee.getName();
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
  } else if (type->isFloatTy() && !name.consume_back("f")) {
    return std::nullopt;
  }
  const std::string stem = name == "lround" || name == "lrint" ? "l" + name.str() : name.str();
  if (!is_contained(kFunctions, stem)) return std::nullopt;
  return "__nv_" + stem + (type->isFloatTy() ? "f" : "");
}

/// The back end would subtract a rounded product, which is not exact.
void call_fmod(Function& function) {
  for (Instruction& remainder : make_early_inc_range(instructions(function))) {
    Type* type = remainder.getType();
    if (remainder.getOpcode() != Instruction::FRem || (!type->isFloatTy() && !type->isDoubleTy())) continue;
    const FunctionCallee fmod =
        function.getParent()->getOrInsertFunction(type->isFloatTy() ? "fmodf" : "fmod", type, type, type);
    remainder.replaceAllUsesWith(
        IRBuilder<>(&remainder).CreateCall(fmod, {remainder.getOperand(0), remainder.getOperand(1)}));
    remainder.eraseFromParent();
  }
}

}  // namespace

void link_math_builtins(Module& module, const std::string& library) {
  for (Function& function : module) call_fmod(function);
  SmallVector<std::pair<Function*, std::string>> needed;
  for (Function& callee : module) {
    if (auto name = library_name(callee)) needed.emplace_back(&callee, std::move(*name));
  }
  if (needed.empty()) return;
  SMDiagnostic error;
  std::unique_ptr<Module> definitions = getLazyIRFileModule(library, error, module.getContext());
  if (!definitions) return module.getContext().emitError("cannot read " + library + ": " + error.getMessage());
  for (const auto& [callee, name] : needed) {
    if (definitions->getFunction(name)->getFunctionType() != callee->getFunctionType()) continue;
    const FunctionCallee replacement = module.getOrInsertFunction(name, callee->getFunctionType());
    for (User* user : make_early_inc_range(callee->users())) {
      if (auto* call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == callee)
        call->setCalledFunction(replacement);
    }
  }
  definitions->setTargetTriple(module.getTargetTriple());
  definitions->setDataLayout(module.getDataLayout());
  Linker::linkModules(
      module, std::move(definitions), Linker::LinkOnlyNeeded, [](Module& linked, const StringSet<>& added) {
        internalizeModule(linked, [&](const GlobalValue& value) { return !added.contains(value.getName()); });
      });
}

}  // namespace lockstep::plugin
