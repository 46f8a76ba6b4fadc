#include "compiler/lift/debug_info.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

#include "abi/marks.h"
#include "abi/routines.h"
#include "base/error.h"
#include "compiler/ptx/source_positions.h"

namespace lockstep::lift {
namespace {

/// Stands for the file of code that has only its PTX line.
constexpr std::string_view kPtxFile = "<ptx>";

/// The operands of a function's node.
enum Field { kName, kSubprogram, kLocations, kVariables };

}  // namespace

DebugInfo::DebugInfo(const ptx::Module& syntax, llvm::Module& module, bool for_debugger)
    : syntax_(syntax), context_(module.getContext()), builder_(module) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus_14), file_named(kPtxFile),
                             "Lockstep", /*isOptimized=*/true, /*Flags=*/"", /*RV=*/0, /*SplitName=*/"",
                             llvm::DICompileUnit::LineTablesOnly);
  if (!for_debugger) return;
  for (const ptx::Variable& variable : syntax.variables) {
    if (variable.name.starts_with(abi::kDebugInfoName)) read_embedded(variable, module);
  }
}

void DebugInfo::read_embedded(const ptx::Variable& variable, llvm::Module& module) {
  std::string bytes(variable.size, '\0');
  for (const auto& [offset, part] : variable.initial_bytes) bytes.replace(offset, part.size(), part);
  auto carrier = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bytes, ""), context_);
  if (!carrier) fail(Blame::User, "the module's debug information is damaged: {}", toString(carrier.takeError()));
  for (llvm::DICompileUnit* unit : (*carrier)->debug_compile_units())
    module.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
  for (const llvm::MDNode* function : (*carrier)->getOrInsertNamedMetadata(abi::kDebugInfoName)->operands()) {
    embedded_.try_emplace(llvm::cast<llvm::MDString>(function->getOperand(kName))->getString(), function);
  }
}

void DebugInfo::declare(llvm::IRBuilderBase& builder, llvm::Value* address, uint64_t variable) {
  const auto* variables = description_ ? llvm::cast<llvm::MDNode>(description_->getOperand(kVariables)) : nullptr;
  if (!variables || variable >= variables->getNumOperands()) return;
  is_in_prologue_ = variable + 1 < variables->getNumOperands();
  auto* described = llvm::cast<llvm::DILocalVariable>(variables->getOperand(variable));
  auto* home = new llvm::AllocaInst(address->getType(), 0, nullptr, llvm::Align(8), "",
                                    builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
  llvm::StoreInst* store = builder.CreateAlignedStore(address, home, home->getAlign(), /*isVolatile=*/true);
  builder_.insertDeclare(home, described, builder_.createExpression(llvm::dwarf::DW_OP_deref),
                         llvm::DILocation::get(context_, described->getLine(), 0, described->getScope()),
                         store->getIterator());
}

/// What is inlined from the headers counts as the line that calls it. Line 0 keeps a debugger out of the prologue.
llvm::DILocation* DebugInfo::embedded_location(uint32_t location) {
  const auto positions = ptx::source_positions(syntax_, *function_, location);
  if (positions.empty() || positions.back().column == 0) return llvm::DILocation::get(context_, 0, 0, subprogram_);
  const auto [file, line, column] = positions.back();
  llvm::DILocation* const described = described_locations_.lookup({line, column});
  return described ? described : llvm::DILocation::get(context_, line, column, subprogram_);
}

llvm::DILocation* DebugInfo::begin_function(const ptx::Function& function, llvm::Function& lifted) {
  function_ = &function;
  locations_.assign(function.locations.size(), nullptr);
  description_ = embedded_.lookup(function.name);
  if (description_) {
    subprogram_ = llvm::cast<llvm::DISubprogram>(description_->getOperand(kSubprogram));
    lifted.setSubprogram(subprogram_);
    // gdb steps past a prologue only if it starts by saving the frame pointer.
    lifted.addFnAttr("frame-pointer", "all");
    described_locations_.clear();
    for (const llvm::MDOperand& operand : llvm::cast<llvm::MDNode>(description_->getOperand(kLocations))->operands()) {
      auto* location = llvm::cast<llvm::DILocation>(operand);
      if (!location->getInlinedAt())
        described_locations_.try_emplace({location->getLine(), location->getColumn()}, location);
    }
    is_in_prologue_ = true;
    return embedded_location(ptx::kNone);
  }
  const auto positions = ptx::source_positions(syntax_, function, locations_.empty() ? ptx::kNone : 0);
  const auto start = positions.empty() ? ptx::SourcePosition{kPtxFile, function.line} : positions.back();
  subprogram_ = create_subprogram(function.name, file_named(start.file), start.line);
  lifted.setSubprogram(subprogram_);
  return llvm::DILocation::get(context_, start.line, 0, subprogram_);
}

llvm::DILocation* DebugInfo::location_of(const ptx::Instruction& instruction) {
  if (description_ && is_in_prologue_) return embedded_location(ptx::kNone);
  if (locations_.empty()) return ptx_location(instruction.line);
  const uint32_t index = instruction.location == ptx::kNone ? 0 : instruction.location;
  if (!locations_[index]) locations_[index] = description_ ? embedded_location(index) : source_location(index);
  return locations_[index] ? locations_[index] : ptx_location(instruction.line);
}

llvm::DIFile* DebugInfo::file_named(std::string_view path) {
  llvm::DIFile*& file = files_[path];
  if (!file) file = builder_.createFile(path, "");
  return file;
}

llvm::DISubprogram* DebugInfo::create_subprogram(std::string_view name, llvm::DIFile* file, unsigned line) {
  return builder_.createFunction(file, name, name, file, line,
                                 builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), line,
                                 llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
}

llvm::DIScope* DebugInfo::own_scope(llvm::DIFile* file) {
  if (file == subprogram_->getFile()) return subprogram_;
  return builder_.createLexicalBlockFile(subprogram_, file);
}

llvm::DIScope* DebugInfo::inlined_scope(llvm::DIFile* file) {
  // clang's PTX does not name inlined functions, so all those of a file share one entry.
  llvm::DISubprogram*& scope = inlined_scopes_[file];
  if (!scope) scope = create_subprogram("inlined", file, 0);
  return scope;
}

llvm::DILocation* DebugInfo::source_location(uint32_t location) {
  llvm::DILocation* result = nullptr;
  const auto positions = ptx::source_positions(syntax_, *function_, location);
  for (const auto& [path, line, column] : llvm::reverse(positions)) {
    // A fault in a math function is the caller's.
    if (result && path.starts_with(abi::kRoutineFolder)) continue;
    llvm::DIFile* file = file_named(path);
    result = llvm::DILocation::get(context_, line, column, result ? inlined_scope(file) : own_scope(file), result);
  }
  return result;
}

llvm::DILocation* DebugInfo::ptx_location(uint32_t line) {
  return llvm::DILocation::get(context_, line, 0, own_scope(file_named(kPtxFile)));
}

}  // namespace lockstep::lift
