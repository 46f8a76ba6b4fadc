#pragma once

#include <clang/AST/DeclarationName.h>
#include <llvm/ADT/SetVector.h>

#include <utility>
#include <vector>

namespace clang {
class Diagnostic;
class FunctionDecl;
class Sema;
}  // namespace clang

namespace lockstep::plugin {

/// nvcc's host compiler is given no body of such a function.
bool is_devices_alone(const clang::FunctionDecl& function);

/// Works out from clang's errors what would mend them: other flags, which go in the report, or a hint for the user.
class Remedies {
 public:
  /// There is no Sema before parsing begins.
  void note(const clang::Diagnostic& error, const clang::Sema* sema, bool is_first);
  /// Call it once all has been parsed.
  void settle_templates() const;
  void print_hints();

 private:
  void note_in_template(const clang::Diagnostic& error, const clang::Sema& sema);

  llvm::SetVector<llvm::StringRef> hints_;
  /// What templates named before it was declared, and where.
  std::vector<std::pair<const clang::DeclContext*, clang::DeclarationName>> undeclared_;
};

}  // namespace lockstep::plugin
