#include "toolchain/plugin/execution_spaces.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SmallSet.h>

namespace lockstep::plugin {
namespace {

using namespace clang;

constexpr const char* kAttribute = "lockstep_execution_space";

/// The qualifiers that a function has, as bits.
enum Space : unsigned { Unqualified = 0, Host = 1, Device = 2 };

unsigned space_of(const FunctionDecl& function) {
  return (function.hasAttr<CUDAHostAttr>() ? Host : Unqualified) |
         (function.hasAttr<CUDADeviceAttr>() ? Device : Unqualified);
}

/// As if it had been written: clang overlooks an implicit one when it matches a specialisation.
void add_space(FunctionDecl& function, unsigned space) {
  const unsigned missing = space & ~space_of(function);
  if (missing & Host) function.addAttr(CUDAHostAttr::Create(function.getASTContext(), function.getLocation()));
  if (missing & Device) function.addAttr(CUDADeviceAttr::Create(function.getASTContext(), function.getLocation()));
}

/// The libraries do overload by execution space, and nvcc lets no kernel's declarations differ.
bool may_merge(const FunctionDecl& function) {
  return !function.isImplicit() && !function.isInvalidDecl() && !function.hasAttr<CUDAGlobalAttr>() &&
         !function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

void merge(FunctionDecl& earlier, FunctionDecl& later) {
  const unsigned first = space_of(earlier), second = space_of(later);
  unsigned both = first | second;
  if (first == second || both == Host) return;
  // These are what a program for clang writes to overload.
  if ((first && second && !(first & second)) || (both == Device && earlier.isDefined())) return;
  // nvcc does not hold the body of a merged function to the host's rules, so it is the host's only if it must be.
  if (first == Unqualified && earlier.isReferenced()) both |= Host;
  for (FunctionDecl* declaration : earlier.redecls()) add_space(*declaration, both);
  add_space(later, both);
}

bool is_specialization(const FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  return lists != 0 && function.getTemplateParameterList(lists - 1)->empty();
}

/// clang comes to a declaration's attributes before it looks for the one that it repeats.
struct SpaceAttribute : ParsedAttrInfo {
  SpaceAttribute() {
    static constexpr Spelling kSpelling = {AttributeCommonInfo::AS_GNU, kAttribute};
    Spellings = kSpelling;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr&) const override {
    auto& function = cast<FunctionDecl>(*declaration);
    if (!may_merge(function) || function.getDeclContext()->isFunctionOrMethod()) return AttributeApplied;
    llvm::SmallSet<unsigned, 2> templates;
    for (NamedDecl* namesake : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
      FunctionDecl* earlier = namesake->getAsFunction();
      if (!earlier || earlier == &function || !may_merge(*earlier)) continue;
      if (!sema.IsOverload(&function, earlier, /*UseMemberUsingDeclRules=*/false, /*ConsiderCudaAttrs=*/false)) {
        merge(*earlier, function);
        return AttributeApplied;
      }
      if (isa<FunctionTemplateDecl>(namesake) && !earlier->isConstexpr()) templates.insert(space_of(*earlier));
    }
    // Which template it specialises is not yet known, so they must all agree.
    if (is_specialization(function) && templates.size() == 1) add_space(function, *templates.begin());
    return AttributeApplied;
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const ParsedAttrInfoRegistry::Add<SpaceAttribute> registration(kAttribute, "nvcc's execution spaces");

}  // namespace

void merge_execution_spaces(Sema& sema) {
  static AttributeFactory factory;
  static AttributePool pool(factory);
  IdentifierInfo* name = &sema.Context.Idents.get(kAttribute);
  ParsedAttr* attribute = pool.create(name, {}, AttributeScopeInfo(), nullptr, 0, ParsedAttr::Form::GNU());
  attribute->setIsPragmaClangAttribute();
  sema.ActOnPragmaAttributeEmptyPush({}, name);
  sema.PragmaAttributeStack.back().Entries.push_back({{}, attribute, {attr::SubjectMatchRule_function}, true});
}

}  // namespace lockstep::plugin
