#include "toolchain/plugin/remedies.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

#include "toolchain/plugin/report.h"

namespace lockstep::plugin {
namespace {

using namespace clang;

bool is_one_of(const Diagnostic& error, std::initializer_list<unsigned> ids) {
  return llvm::is_contained(ids, error.getID());
}

/// The name that an argument gives, if it gives one.
DeclarationName name_in(const Diagnostic& error, unsigned index) {
  if (index >= error.getNumArgs()) return {};
  switch (error.getArgKind(index)) {
    case DiagnosticsEngine::ak_declarationname: return DeclarationName::getFromOpaqueInteger(error.getRawArg(index));
    case DiagnosticsEngine::ak_identifierinfo: return error.getArgIdentifier(index);
    case DiagnosticsEngine::ak_nameddecl:  // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<const NamedDecl*>(error.getRawArg(index))->getDeclName();
    default: return {};
  }
}

bool names_host_function(const Diagnostic& error) {
  // The message selects its words by the target, and then by whether it is a variable.
  return error.getID() == diag::err_ref_bad_target &&
         error.getRawArg(0) == static_cast<uint64_t>(CUDAFunctionTarget::Host) && error.getRawArg(1) == 0;
}

bool is_bad_runtime_call(const Diagnostic& error) {
  if (names_host_function(error)) return name_in(error, 2).getAsString().starts_with("cuda");
  return error.getID() == diag::err_ovl_no_viable_function_in_call &&
         name_in(error, 0).getAsString().starts_with("cuda");
}

bool is_missing_header(const Diagnostic& error) {
  return is_one_of(error, {diag::err_pp_file_not_found, diag::err_pp_file_not_found_typo_not_fatal,
                           diag::err_pp_file_not_found_angled_include_not_fatal});
}

bool is_missing_samples_header(const Diagnostic& error) {
  if (error.getID() != diag::err_pp_file_not_found) return false;
  SmallString<64> message;
  error.FormatDiagnostic(message);
  return llvm::any_of(std::array{"cuda", "cuda_drvapi", "functions", "gl", "image", "math", "string", "timer"},
                      [&](const char* part) { return message.str().contains(std::string("helper_") + part + ".h"); });
}

StringRef hint_for(const Diagnostic& error) {
  if (names_host_function(error))
    return "device code cannot call a host function; add __device__ to it, or put the call under #ifndef __CUDA_ARCH__";
  if (is_missing_samples_header(error)) {
    return "helper_cuda.h and its kin are in no CUDA toolkit. They come from https://github.com/NVIDIA/cuda-samples; "
           "name its folder Common with -I";
  }
  switch (error.getID()) {
    case diag::err_shared_var_init: return "give a __shared__ variable its value in the kernel, before a barrier";
    case diag::err_cuda_device_kernel_launch_require_rdc: return "a kernel that launches another needs -rdc=true";
    case diag::err_cuda_ovl_target: return "write the same qualifiers on a function's declaration and its definition";
    case diag::err_variable_object_no_init: return "declare the array with no initialiser, and fill it afterwards";
    default: return "";
  }
}

/// What our headers declare and CUDA 13's do not: texture references, and the rest of <stdint.h>.
std::optional<std::string> taken_name(const Diagnostic& error, const LangOptions& language) {
  if (!is_one_of(error,
                 {diag::err_redefinition, diag::err_redefinition_different_kind, diag::err_redefinition_different_type,
                  diag::err_redefinition_different_typedef, diag::err_ambiguous_reference, diag::err_use_with_wrong_tag,
                  diag::err_ovl_diff_return_type, diag::err_cuda_ovl_target, diag::err_expected_unqualified_id}))
    return std::nullopt;
  const SourceManager& sources = error.getSourceManager();
  SmallString<32> buffer;
  const StringRef name = Lexer::getSpelling(sources.getExpansionLoc(error.getLocation()), buffer, sources, language);
  const llvm::Regex ours(
      "^((texture|surface)(Reference)?|powif?|uint[0-9]+_t|u?int(ptr|max)_t|SIZE_MAX|U?INT[0-9]+_M(AX|IN))$");
  return ours.match(name) ? std::optional(name.str()) : std::nullopt;
}

}  // namespace

bool is_devices_alone(const FunctionDecl& function) {
  return function.hasAttr<CUDAGlobalAttr>() ||
         (function.hasAttr<CUDADeviceAttr>() && !function.hasAttr<CUDAHostAttr>());
}

void Remedies::note(const Diagnostic& error, const Sema* sema, bool is_first) {
  report().needs_device_runtime |=
      error.getID() == diag::err_cuda_device_kernel_launch_require_rdc || is_bad_runtime_call(error);
  const bool has_place = error.getLocation().isValid();
  const bool is_in_header = has_place && !error.getSourceManager().isInMainFile(error.getLocation());
  report().failed_in_include |= (is_first && is_in_header) || is_missing_header(error);
  report().needs_cxx17 |=
      is_in_header && error.getSourceManager().getFilename(error.getLocation()).ends_with("lockstep/cccl_settings.h");
  if (const StringRef hint = hint_for(error); !hint.empty()) hints_.insert(hint);
  if (!sema || !has_place) return;
  if (const auto name = taken_name(error, sema->getLangOpts())) report().taken_names.insert(*name);
  if (is_first) {
    const FunctionDecl* function = sema->getCurFunctionDecl();
    report().failed_in_device_function = function && is_devices_alone(*function);
  }
  note_in_template(error, *sema);
}

/// nvcc looks at a template's body when it is instantiated. gcc looks earlier, but bears with an incomplete type.
void Remedies::note_in_template(const Diagnostic& error, const Sema& sema) {
  const FunctionDecl* function = sema.getCurFunctionDecl();
  if (!function || !function->isDependentContext() || sema.inTemplateInstantiation()) return;
  report().needs_late_templates |=
      is_devices_alone(*function) ||
      is_one_of(error, {diag::err_incomplete_member_access, diag::err_incomplete_nested_name_spec,
                        diag::err_typecheck_decl_incomplete_type, diag::err_sizeof_alignof_incomplete_or_sizeless_type,
                        diag::err_typecheck_arithmetic_incomplete_or_sizeless_type,
                        diag::err_subscript_incomplete_or_sizeless_type, diag::err_invalid_incomplete_type_use});
  if (is_one_of(error, {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest, diag::err_unknown_typename,
                        diag::err_unknown_typename_suggest}))
    undeclared_.emplace_back(function->getDeclContext(), name_in(error, 0));
}

void Remedies::settle_templates() const {
  // nvcc would not find these either, whereas a body that clang parses late would.
  for (const auto& [innermost, name] : undeclared_) {
    for (const DeclContext* scope = innermost; scope && name; scope = scope->getParent()) {
      if (scope->isFileContext() && !scope->lookup(name).empty()) report().needs_late_templates = false;
    }
  }
}

void Remedies::print_hints() {
  for (const StringRef hint : hints_.takeVector()) llvm::errs() << "lockstep: hint: " << hint << '\n';
}

}  // namespace lockstep::plugin
