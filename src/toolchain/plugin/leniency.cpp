#include "toolchain/plugin/leniency.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

#include <fstream>

#include "toolchain/plugin/execution_spaces.h"
#include "toolchain/plugin/remedies.h"
#include "toolchain/plugin/report.h"

namespace lockstep::plugin {
namespace {

using namespace clang;

/// Each `__shared__` variable that is no member and no template, as it was parsed.
std::vector<VarDecl*>& shared_variables() {
  static std::vector<VarDecl*> variables;
  return variables;
}

/// Follows clang's own attribute in `__shared__`. clang refuses a shared variable whose constructor does anything, and
/// nvcc leaves the call out. clang constructs no alias, so the variable passes for one until its code is generated.
struct SharedAttribute : ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling kSpelling = {AttributeCommonInfo::AS_GNU, "lockstep_shared"};
    Spellings = kSpelling;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr&) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (!variable || variable->getKind() != Decl::Var || variable->isStaticDataMember() ||
        variable->getDescribedVarTemplate() || variable->hasExternalStorage() || !variable->hasAttr<CUDASharedAttr>())
      return AttributeApplied;
    shared_variables().push_back(variable);
    const Type* element = variable->getType()->getBaseElementTypeUnsafe();
    if ((element->isDependentType() || element->isRecordType()) && !variable->getType()->isIncompleteArrayType())
      variable->addAttr(AliasAttr::CreateImplicit(sema.Context, ""));
    return AttributeApplied;
  }
};

void end_pretence(Decl& declaration, Sema& sema) {
  if (const auto* scope = dyn_cast<DeclContext>(&declaration)) {
    for (Decl* member : scope->noload_decls()) end_pretence(*member, sema);
  }
  auto* variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || !variable->hasAttr<AliasAttr>() || !variable->hasAttr<CUDASharedAttr>() || variable->isTemplated())
    return;
  variable->dropAttr<AliasAttr>();
  sema.RequireCompleteType(variable->getLocation(), variable->getType(), diag::err_typecheck_decl_incomplete_type);
}

/// The declaration that a diagnostic speaks of, if it has one.
const NamedDecl* subject_of(const Diagnostic& diagnostic) {
  for (unsigned index = 0; index < diagnostic.getNumArgs(); ++index) {
    if (diagnostic.getArgKind(index) == DiagnosticsEngine::ak_nameddecl)
      return reinterpret_cast<const NamedDecl*>(diagnostic.getRawArg(index));  // NOLINT(performance-no-int-to-ptr)
  }
  return nullptr;
}

bool is_in_unroll_pragma(const Diagnostic& diagnostic) {
  const SourceManager& sources = diagnostic.getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(diagnostic.getLocation());
  return sources.getBufferData(file).take_front(offset).rtrim(" \t(").ends_with("unroll");
}

/// clang follows a function's control flow once it has left the function.
const FunctionDecl* function_around(SourceLocation place, const Sema& sema) {
  if (const FunctionDecl* current = sema.getCurFunctionDecl()) return current;
  for (const Decl* each : sema.CurContext->noload_decls()) {
    const FunctionDecl* function = each->getAsFunction();
    if (function && function->doesThisDeclarationHaveABody() &&
        sema.getSourceManager().isPointWithin(place, function->getBeginLoc(), function->getEndLoc()))
      return function;
  }
  return nullptr;
}

/// Under nvcc, the host compiler sees no device code. So the warnings that its flags ask for do not apply there, and
/// nor does one about a body whose `return` may be under `#if __CUDA_ARCH__`.
bool is_not_for_device_code(const Diagnostic& warning, const Sema& sema) {
  if (warning.getLocation().isInvalid() || !sema.CurContext) return false;
  const FunctionDecl* function = function_around(warning.getLocation(), sema);
  if (!function || !is_devices_alone(*function)) return false;
  if (warning.getID() == diag::warn_falloff_nonvoid) {
    const SourceManager& sources = sema.getSourceManager();
    return Lexer::getSourceText(sources.getExpansionRange(function->getSourceRange()), sources, sema.getLangOpts())
        .contains("#if");
  }
  const DiagnosticIDs& kinds = *sema.getDiagnostics().getDiagnosticIDs();
  return kinds.getDefaultMapping(warning.getID()).getSeverity() == diag::Severity::Ignored;
}

/// Stands between clang and its printer of diagnostics.
class Filter : public DiagnosticConsumer {
 public:
  Filter(DiagnosticsEngine& engine, std::string report_file)
      : engine_(engine),
        printer_(engine.getClient()),
        owned_(engine.takeClient()),
        report_file_(std::move(report_file)) {}

  /// `__device__` may be on a local variable only beside `__shared__`, which clang had yet to see.
  void refuse_device_locals() {
    has_parsed_ = true;
    for (const SourceLocation qualifier : std::exchange(device_locals_, {})) {
      const bool is_shared = llvm::any_of(shared_variables(), [&](const VarDecl* variable) {
        const SourceManager& sources = engine_.getSourceManager();
        return sources.isPointWithin(sources.getExpansionLoc(qualifier),
                                     sources.getExpansionLoc(variable->getBeginLoc()),
                                     sources.getExpansionLoc(variable->getLocation()));
      });
      if (!is_shared) engine_.Report(qualifier, diag::err_cuda_nonstatic_constdev);
    }
  }

  Remedies remedies;
  Sema* sema = nullptr;

 private:
  /// After these errors, clang carries on as if the attribute had not been written.
  bool forgives(const Diagnostic& diagnostic) {
    const unsigned id = diagnostic.getID();
    if (id == diag::err_pragma_loop_precedes_nonloop || id == diag::err_pragma_loop_compatibility) return true;
    if (id == diag::err_requires_positive_value) return is_in_unroll_pragma(diagnostic);
    if (id == diag::err_pragma_attribute_no_pop_eof) return diagnostic.getLocation().isInvalid();
    if (id == diag::err_alias_is_definition) return subject_of(diagnostic)->hasAttr<CUDASharedAttr>();
    if (id != diag::err_cuda_nonstatic_constdev || has_parsed_) return false;
    device_locals_.push_back(diagnostic.getLocation());
    return true;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level == DiagnosticsEngine::Warning && sema && is_not_for_device_code(diagnostic, *sema))
      return engine_.setLastDiagnosticIgnored(true);
    if (forgives(diagnostic)) {
      // The engine has counted it, and would generate no code.
      if (getNumErrors() == 0) engine_.Reset(/*soft=*/true);
      engine_.setLastDiagnosticIgnored(true);
      return;
    }
    if (level >= DiagnosticsEngine::Error) remedies.note(diagnostic, sema, getNumErrors() == 0);
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    printer_->HandleDiagnostic(level, diagnostic);
  }

  void BeginSourceFile(const LangOptions& language, const Preprocessor* preprocessor) override {
    printer_->BeginSourceFile(language, preprocessor);
  }

  void EndSourceFile() override {
    printer_->EndSourceFile();
    remedies.print_hints();
    if (!report_file_.empty())
      std::ofstream(report_file_) << nlohmann::json(report()).dump(-1, ' ', false,
                                                                   nlohmann::json::error_handler_t::replace);
  }

  void finish() override { printer_->finish(); }

  DiagnosticsEngine& engine_;
  DiagnosticConsumer* printer_;
  std::unique_ptr<DiagnosticConsumer> owned_;
  std::string report_file_;
  std::vector<SourceLocation> device_locals_;
  bool has_parsed_ = false;
};

class Leniency : public SemaConsumer {
 public:
  explicit Leniency(Filter& filter) : filter_(filter) {}

 private:
  void InitializeSema(Sema& sema) override {
    filter_.sema = &sema;
    if (sema.getLangOpts().CUDA) merge_execution_spaces(sema);
  }

  void ForgetSema() override { filter_.sema = nullptr; }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* each : group) {
      const auto* function = dyn_cast<FunctionDecl>(each);
      if (function && function->isTemplateInstantiation()) {
        end_pretence(*each, *filter_.sema);
      } else {
        // The parser is between two declarations, whereas an instantiation can come in the middle of one.
        while (ended_ < shared_variables().size()) end_pretence(*shared_variables()[ended_++], *filter_.sema);
      }
    }
    return true;
  }

  void HandleTranslationUnit(ASTContext&) override {
    filter_.refuse_device_locals();
    filter_.remedies.settle_templates();
  }

  Filter& filter_;
  size_t ended_ = 0;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const ParsedAttrInfoRegistry::Add<SharedAttribute> registration("lockstep_shared", "nvcc's __shared__");

}  // namespace

Report& report() {
  static Report made;
  return made;
}

std::unique_ptr<ASTConsumer> take_nvccs_dialect(CompilerInstance& compiler, std::string report_file) {
  auto* filter = new Filter(compiler.getDiagnostics(), std::move(report_file));
  compiler.getDiagnostics().setClient(filter, /*ShouldOwnClient=*/true);
  return std::make_unique<Leniency>(*filter);
}

}  // namespace lockstep::plugin
