#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ptx/syntax.h"

namespace lockstep::lift {

/// Turns `.loc` directives into line tables, for one function at a time.
class DebugInfo {
 public:
  DebugInfo(const ptx::Module& syntax, llvm::Module& module, bool for_debugger);

  /// Returns the location of the function's start.
  llvm::DILocation* begin_function(const ptx::Function& function, llvm::Function& lifted);

  llvm::DILocation* location_of(const ptx::Instruction& instruction);

  /// Tells a debugger where a variable of the current function is: see abi::kVariableMark.
  void declare(llvm::IRBuilderBase& builder, llvm::Value* address, uint64_t variable);

  void finish() { builder_.finalize(); }

 private:
  void read_embedded(const ptx::Variable& variable, llvm::Module& module);
  llvm::DILocation* embedded_location(uint32_t location);
  llvm::DIFile* file_named(std::string_view path);
  llvm::DISubprogram* create_subprogram(std::string_view name, llvm::DIFile* file, unsigned line);
  llvm::DIScope* own_scope(llvm::DIFile* file);
  llvm::DIScope* inlined_scope(llvm::DIFile* file);
  llvm::DILocation* source_location(uint32_t location);
  llvm::DILocation* ptx_location(uint32_t line);

  const ptx::Module& syntax_;
  llvm::LLVMContext& context_;
  llvm::DIBuilder builder_;
  llvm::StringMap<llvm::DIFile*> files_;
  llvm::DenseMap<llvm::DIFile*, llvm::DISubprogram*> inlined_scopes_;

  /// From a build for debugging, by the function's name.
  llvm::StringMap<const llvm::MDNode*> embedded_;

  const llvm::MDNode* description_ = nullptr;
  /// Some of its variables have not been declared yet.
  bool is_in_prologue_ = false;
  llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::DILocation*> described_locations_;
  const ptx::Function* function_ = nullptr;
  llvm::DISubprogram* subprogram_ = nullptr;
  /// For each of the function's locations, once it is needed.
  std::vector<llvm::DILocation*> locations_;
};

}  // namespace lockstep::lift
