#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/library_files.h"
#include "abi/marks.h"
#include "abi/memory.h"
#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

constexpr std::array kAxes = {"x", "y", "z"};
/// Each built-in variable, and its special register.
constexpr auto kIndices = std::to_array<std::pair<const char*, const char*>>(
    {{"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}});

bool is_users(const DIScope& scope) { return !abi::is_library_file(scope.getFilename()); }

DIType* index_type(DIBuilder& info) {
  DIType* number = info.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> members;
  for (const auto [axis, name] : enumerate(kAxes)) {
    members.push_back(info.createMemberType(nullptr, name, nullptr, 0, 32, 32, 32 * axis, DINode::FlagZero, number));
  }
  return info.createStructType(nullptr, "uint3", nullptr, 0, 32 * kAxes.size(), 32, DINode::FlagZero, nullptr,
                               info.getOrCreateArray(members));
}

void collect_globals(Value* value, SetVector<GlobalVariable*>& globals) {
  if (auto* variable = dyn_cast<GlobalVariable>(value)) globals.insert(variable);
  if (auto* expression = dyn_cast<ConstantExpr>(value)) {
    for (Value* operand : expression->operands()) collect_globals(operand, globals);
  }
}

/// Gives one function a mark for each variable that it can name, and describes it.
class FunctionDescriber {
 public:
  FunctionDescriber(Function& function, DIBuilder& info)
      : function_(function), scope_(function.getSubprogram()), info_(info), builder_(function.getContext()) {}

  MDNode* run(DIType* indices) {
    SetVector<Metadata*> locations;
    SetVector<GlobalVariable*> globals;
    SmallVector<DbgVariableRecord*> declarations;
    for (Instruction& instruction : instructions(function_)) {
      if (DILocation* location = instruction.getDebugLoc()) locations.insert(location);
      for (Value* operand : instruction.operands()) collect_globals(operand, globals);
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) declarations.push_back(&record);
    }
    // With no location they are part of the prologue, so a breakpoint on the function comes after them.
    builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder_.SetCurrentDebugLocation({});
    for (const DbgVariableRecord* declaration : declarations) {
      Value* address = declaration->getVariableLocationOp(0);
      const auto* slot = dyn_cast_or_null<AllocaInst>(address);
      if (isa_and_present<Argument>(address) || (slot && slot->isStaticAlloca()))
        mark(address, declaration->getVariable());
    }
    for (GlobalVariable* global : globals) add_global(*global);
    for (const auto& [name, special] : kIndices) add_index(name, special, indices);
    LLVMContext& context = function_.getContext();
    return MDNode::get(context, {MDString::get(context, function_.getName()), scope_,
                                 MDNode::get(context, locations.getArrayRef()), MDNode::get(context, variables_)});
  }

 private:
  void mark(Value* address, DILocalVariable* variable) {
    Type* i64 = builder_.getInt64Ty();
    builder_.CreateCall(function_.getParent()->getOrInsertFunction(abi::kVariableMark, i64, i64, i64),
                        {builder_.CreatePtrToInt(builder_.CreateAddrSpaceCast(address, builder_.getPtrTy()), i64),
                         builder_.getInt64(variables_.size())});
    variables_.push_back(variable);
  }

  /// Its address differs from block to block, or is the host's stand-in to gdb, so it becomes a local variable.
  void add_global(GlobalVariable& global) {
    SmallVector<DIGlobalVariableExpression*> descriptions;
    global.getDebugInfo(descriptions);
    if (descriptions.empty() && global.getAddressSpace() == static_cast<unsigned>(abi::Space::Shared))
      return add_dynamic_shared(global);
    for (const DIGlobalVariableExpression* description : descriptions) {
      const DIGlobalVariable& variable = *description->getVariable();
      if (variable.getName().empty() || abi::is_library_file(variable.getFilename())) continue;
      mark(&global, info_.createAutoVariable(scope_, variable.getName(), variable.getFile(), variable.getLine(),
                                             variable.getType()));
    }
  }

  /// clang describes no `extern` variable, so the type of its elements comes from the IR.
  void add_dynamic_shared(GlobalVariable& global) {
    Type* element =
        global.getValueType()->isArrayTy() ? global.getValueType()->getArrayElementType() : global.getValueType();
    const unsigned bits = element->isIntegerTy() || element->isFloatingPointTy() ? element->getScalarSizeInBits() : 8;
    DIType* number = element->isFloatingPointTy()
                         ? info_.createBasicType(bits == 64 ? "double" : "float", bits, dwarf::DW_ATE_float)
                         : info_.createBasicType("int" + std::to_string(bits) + "_t", bits, dwarf::DW_ATE_signed);
    Value* pointer = new_variable(builder_.getPtrTy());
    builder_.CreateStore(builder_.CreateAddrSpaceCast(&global, builder_.getPtrTy()), pointer);
    mark(pointer, info_.createAutoVariable(scope_, global.getName(), scope_->getFile(), scope_->getLine(),
                                           info_.createPointerType(number, 64)));
  }

  void add_index(const char* name, const char* special, DIType* type) {
    Value* slot = new_variable(ArrayType::get(builder_.getInt32Ty(), kAxes.size()));
    for (const auto [axis, axis_name] : enumerate(kAxes)) {
      const Intrinsic::ID id =
          Intrinsic::lookupIntrinsicID((Twine("llvm.nvvm.read.ptx.sreg.") + special + "." + axis_name).str());
      builder_.CreateStore(builder_.CreateIntrinsic(id, {}),
                           builder_.CreateConstGEP1_32(builder_.getInt32Ty(), slot, axis));
    }
    mark(slot, info_.createAutoVariable(scope_, name, scope_->getFile(), scope_->getLine(), type));
  }

  Value* new_variable(Type* type) { return new AllocaInst(type, 0, "", function_.getEntryBlock().begin()); }

  Function& function_;
  DISubprogram* scope_;
  DIBuilder& info_;
  IRBuilder<> builder_;
  SmallVector<Metadata*> variables_;
};

}  // namespace

void embed_debug_info(Module& module) {
  if (module.debug_compile_units().empty()) return;
  DICompileUnit* unit = *module.debug_compile_units_begin();
  unit->replaceImportedEntities(nullptr);
  unit->replaceGlobalVariables(nullptr);
  Module carrier("", module.getContext());
  carrier.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  carrier.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
  DIBuilder info(module, /*AllowUnresolved=*/false, unit);
  DIType* indices = index_type(info);
  for (Function& function : module) {
    if (function.isDeclaration() || !function.getSubprogram() || !is_users(*function.getSubprogram())) continue;
    function.removeFnAttr(Attribute::AlwaysInline);
    carrier.getOrInsertNamedMetadata(abi::kDebugInfoName)->addOperand(FunctionDescriber(function, info).run(indices));
  }
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  WriteBitcodeToFile(carrier, stream);
  stripNonLineTableDebugInfo(module);
  Constant* contents = ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false);
  appendToCompilerUsed(
      module, {new GlobalVariable(module, contents->getType(), /*isConstant=*/true, GlobalValue::InternalLinkage,
                                  contents, abi::kDebugInfoName, nullptr, GlobalValue::NotThreadLocal,
                                  static_cast<unsigned>(abi::Space::Global))});
}

void describe_indices_on_host(Module& module) {
  if (module.getTargetTriple().isNVPTX() || module.getSDKVersion().empty() || module.debug_compile_units().empty())
    return;
  DICompileUnit* unit = *module.debug_compile_units_begin();
  if (unit->getEmissionKind() != DICompileUnit::FullDebug) return;
  DIBuilder info(module, /*AllowUnresolved=*/false, unit);
  DIType* indices = index_type(info);
  for (const char* name : make_first_range(kIndices))
    info.createGlobalVariableExpression(unit, name, "", unit->getFile(), 0, indices, /*IsLocalToUnit=*/true);
  info.finalize();
}

}  // namespace lockstep::plugin
