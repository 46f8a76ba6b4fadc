#include "lift/debug_info.h"

#include <llvm/IR/Module.h>

#include "ptx/source_positions.h"

namespace lockstep::lift {
namespace {

/// Stands for the file of code that has only its PTX line.
constexpr std::string_view kPtxFile = "<ptx>";

}  // namespace

DebugInfo::DebugInfo(const ptx::Module& syntax, llvm::Module& module)
    : syntax_(syntax), context_(module.getContext()), builder_(module) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus_14), file_named(kPtxFile),
                             "Lockstep", /*isOptimized=*/true, /*Flags=*/"", /*RV=*/0, /*SplitName=*/"",
                             llvm::DICompileUnit::LineTablesOnly);
}

llvm::DILocation* DebugInfo::begin_function(const ptx::Function& function, llvm::Function& lifted) {
  function_ = &function;
  locations_.assign(function.locations.size(), nullptr);
  const auto positions = ptx::source_positions(syntax_, function, locations_.empty() ? ptx::kNone : 0);
  const auto start = positions.empty() ? ptx::SourcePosition{kPtxFile, function.line} : positions.back();
  subprogram_ = create_subprogram(function.name, file_named(start.file), start.line);
  lifted.setSubprogram(subprogram_);
  return llvm::DILocation::get(context_, start.line, 0, subprogram_);
}

llvm::DILocation* DebugInfo::location_of(const ptx::Instruction& instruction) {
  if (locations_.empty()) return ptx_location(instruction.line);
  const uint32_t index = instruction.location == ptx::kNone ? 0 : instruction.location;
  if (!locations_[index]) locations_[index] = source_location(index);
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
    llvm::DIFile* file = file_named(path);
    result = llvm::DILocation::get(context_, line, column, result ? inlined_scope(file) : own_scope(file), result);
  }
  return result;
}

llvm::DILocation* DebugInfo::ptx_location(uint32_t line) {
  return llvm::DILocation::get(context_, line, 0, own_scope(file_named(kPtxFile)));
}

}  // namespace lockstep::lift
