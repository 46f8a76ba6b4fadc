// nvcc's rules for kernels, variables and extended lambdas.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

#include "toolchain/plugin/cluster_dims.h"
#include "toolchain/plugin/strictness/rules.h"

namespace lockstep::plugin {
namespace {

using namespace clang;

constexpr int kFirstWithClusters = 90;

bool is_hidden(const Decl& member) { return member.getAccess() == AS_private || member.getAccess() == AS_protected; }

/// A lambda for the device, in a function for the host. nvcc makes a template of it, named after that function.
bool is_extended(const CXXRecordDecl& closure) {
  const FunctionDecl* outer = enclosing_function(closure);
  return outer && space_of(*outer) != Space::Device && is_written<CUDADeviceAttr>(*closure.getLambdaCallOperator());
}

/// nvcc writes some types' names into code of its own, at the end of the file. This finds one that has none there.
class UnnameableTypes {
 public:
  explicit UnnameableTypes(const Objections& objections) : objections_(objections) {}

  const TagDecl* in(QualType type) {
    type = type.getCanonicalType();
    if (!seen_.insert(type.getTypePtr()).second) return nullptr;
    if (const QualType pointee = type->getPointeeType(); !pointee.isNull()) return in(pointee);
    if (const ArrayType* array = type->getAsArrayTypeUnsafe()) return in(array->getElementType());
    const TagDecl* tag = type->getAsTagDecl();
    return tag ? in(*tag) : nullptr;
  }

  const TagDecl* in(ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument& argument : arguments) {
      const TagDecl* found = argument.getKind() == TemplateArgument::Type   ? in(argument.getAsType())
                             : argument.getKind() == TemplateArgument::Pack ? in(argument.pack_elements())
                                                                            : nullptr;
      if (found) return found;
    }
    return nullptr;
  }

  const TagDecl* in(const TagDecl& tag) {
    const auto* record = dyn_cast<CXXRecordDecl>(&tag);
    if (record && record->isLambda() && is_extended(*record)) return nullptr;
    if (const FunctionDecl* outer = enclosing_function(tag))
      return space_of(*outer) != Space::Device && objections_.is_users(tag.getLocation()) ? &tag : nullptr;
    if ((is_hidden(tag) || !tag.hasNameForLinkage()) && objections_.is_users(tag.getLocation())) return &tag;
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&tag)) {
      if (const TagDecl* found = in(instance->getTemplateArgs().asArray())) return found;
    }
    const auto* outer = dyn_cast<TagDecl>(tag.getDeclContext());
    return outer ? in(*outer) : nullptr;
  }

 private:
  const Objections& objections_;
  llvm::SmallPtrSet<const Type*, 16> seen_;
};

/// Completes "... cannot be".
std::string describe(const TagDecl& unnameable) {
  if (const auto* record = dyn_cast<CXXRecordDecl>(&unnameable); record && record->isLambda()) {
    return enclosing_function(*record) ? "a lambda that lacks __device__; add that, and --extended-lambda"
                                       : "a lambda from outside any function; use a struct with an operator()";
  }
  if (!unnameable.hasNameForLinkage()) return "a type that has no name; give it one";
  if (enclosing_function(unnameable)) return quoted(unnameable) + ", which is local to a function; move it out";
  return quoted(unnameable) + ", which is private or protected; make it public";
}

StringRef fault_in_parameter(const ParmVarDecl& parameter) {
  const QualType type = parameter.getOriginalType();
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (type->isRValueReferenceType()) return "an rvalue reference";
  if (record && record->isInStdNamespace() && name_of(*record) == "initializer_list") return "a std::initializer_list";
  const ASTContext& context = parameter.getASTContext();
  const auto* alias = type->getAs<TypedefType>();
  return alias && name_of(*alias->getDecl()) == "va_list" && context.hasSameType(type, context.getBuiltinVaListType())
             ? "a va_list"
             : "";
}

StringRef fault_in_kernel(const FunctionDecl& kernel) {
  if (isa<CXXMethodDecl>(kernel)) return "be a member of a class, even a static one";
  if (kernel.getFriendObjectKind() && kernel.isThisDeclarationADefinition()) return "be defined inside a class";
  if (kernel.isOverloadedOperator()) return "be an operator";
  if (kernel.isVariadic()) return "take '...'";
  if (kernel.isConstexpr()) return "be constexpr";
  if (kernel.getDeclaredReturnType()->getContainedAutoType()) return "have a deduced return type; write void";
  if (kernel.getExceptionSpecSourceRange().isValid()) return "have an exception specification";
  const FunctionTemplateDecl* pattern = kernel.getPrimaryTemplate();
  if (pattern && llvm::any_of(pattern->getTemplateParameters()->asArray().drop_back(),
                              [](const NamedDecl* parameter) { return parameter->isParameterPack(); }))
    return "have a pack before its last template parameter";
  return "";
}

void check_parameters(const FunctionDecl& kernel, Objections& objections) {
  constexpr int64_t kMostBytes = 32764;
  CharUnits size;
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    if (const StringRef fault = fault_in_parameter(*parameter); !fault.empty())
      objections.refuse(parameter->getLocation(), "a kernel cannot take " + fault);
    if (parameter->getType()->isReferenceType() || parameter->getType()->isIncompleteType()) continue;
    const TypeInfoChars layout = kernel.getASTContext().getTypeInfoInChars(parameter->getType());
    size = size.alignTo(layout.Align) + layout.Width;
  }
  if (size.getQuantity() <= kMostBytes) return;
  objections.refuse(kernel.getLocation(), "the kernel's parameters take " + Twine(size.getQuantity()) +
                                              " bytes, and the limit is 32764; pass a pointer to device memory");
}

void check_kernel(const FunctionDecl& kernel, Objections& objections) {
  if (const StringRef fault = fault_in_kernel(kernel); !fault.empty())
    objections.refuse(kernel.getLocation(), "a kernel cannot " + fault);
  if (!kernel.doesThisDeclarationHaveABody()) return;
  check_parameters(kernel, objections);
  objections.kernels[mangled_names(kernel).front()] = kernel.getLocation();
  const auto* bounds = kernel.getAttr<CUDALaunchBoundsAttr>();
  const auto sizes_cluster = [](const AnnotateAttr* each) { return each->getAnnotation() == kClusterAnnotation; };
  if (objections.flags.architecture < kFirstWithClusters &&
      (llvm::any_of(kernel.specific_attrs<AnnotateAttr>(), sizes_cluster) || (bounds && bounds->getMaxBlocks())))
    objections.raise({kernel.getLocation(), objections.needs_architecture("a cluster's size", kFirstWithClusters)});
}

void check_overriding(const CXXMethodDecl& method, Objections& objections) {
  if (method.isDefaulted() || method.isOutOfLine()) return;
  for (const CXXMethodDecl* base : method.overridden_methods()) {
    if (base->isDefaulted() || !objections.is_users(base->getLocation()) || space_of(*base) == space_of(method))
      continue;
    objections.refuse(method.getLocation(), quoted(method) + " must have the same __host__ and __device__ as " +
                                                quoted(*base) + ", which it overrides");
  }
}

/// To clang, a function for the host and one for the device are overloads.
void check_twin(const FunctionDecl& function, Objections& objections) {
  if (space_of(function) != Space::Device || !function.doesThisDeclarationHaveABody() || objections.tests_for_clang)
    return;
  for (const NamedDecl* namesake : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    const auto* twin = dyn_cast<FunctionDecl>(namesake);
    if (!twin || !twin->isDefined() || space_of(*twin) != Space::Host || !objections.is_users(twin->getLocation()) ||
        function.isFunctionTemplateSpecialization() ||
        !function.getASTContext().hasSameType(twin->getType(), function.getType()))
      continue;
    objections.refuse(function.getLocation(), quoted(function) +
                                                  " is also defined for the host; write one __host__ __device__ "
                                                  "function, with #ifdef __CUDA_ARCH__ inside");
  }
}

/// Completes "an extended lambda cannot be in ...".
std::string fault_in_surroundings(const CXXRecordDecl& closure, const Objections& objections) {
  const FunctionDecl* function = enclosing_function(closure);
  for (; function && isLambdaCallOperator(function); function = enclosing_function(*function)) {
    if (cast<CXXMethodDecl>(function)->getParent()->isGenericLambda()) return "a generic lambda";
  }
  if (!function) return "";
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function)) return "a constructor or a destructor";
  if (is_hidden(*function)) return "a private or protected function";
  if (function->getDeclaredReturnType()->getContainedAutoType()) return "a function whose return type is deduced";
  UnnameableTypes unnameable(objections);
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs();
  const TagDecl* type = method ? unnameable.in(*method->getParent()) : nullptr;
  if (!type && arguments) type = unnameable.in(arguments->asArray());
  return type ? "a function whose class or template argument is " + describe(*type) : "";
}

bool is_in_constexpr_if(const Stmt* statement, SourceLocation place, const SourceManager& sources) {
  if (!statement) return false;
  const auto* choice = dyn_cast<IfStmt>(statement);
  if (choice && choice->isConstexpr()) return sources.isPointWithin(place, choice->getRParenLoc(), choice->getEndLoc());
  return llvm::any_of(statement->children(),
                      [&](const Stmt* part) { return is_in_constexpr_if(part, place, sources); });
}

/// Completes "an extended lambda cannot ...".
std::string fault_in_capture(const LambdaExpr& lambda, const LambdaCapture& capture, const Objections& objections) {
  if (!capture.capturesVariable()) return "";
  const auto* variable = dyn_cast<VarDecl>(capture.getCapturedVar());
  if (!variable) return "";
  if (capture.getCaptureKind() == LCK_ByRef) return "capture by reference";
  if (variable->isInitCapture() && space_of(*lambda.getCallOperator()) == Space::Both)
    return "have an init-capture if it is also __host__";
  if (const auto* parameter = dyn_cast<ParmVarDecl>(variable)) {
    const auto* function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
    const FunctionDecl* pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    if (pattern && llvm::any_of(pattern->parameters(), [&](const ParmVarDecl* each) {
          return each->isParameterPack() && each->getLocation() == parameter->getLocation();
        }))
      return "capture an element of a parameter pack";
  }
  if (const TagDecl* type = UnnameableTypes(objections).in(variable->getType());
      type && (is_hidden(*type) || enclosing_function(*type)))
    return "capture a variable whose type is " + describe(*type);
  if (capture.isImplicit() &&
      is_in_constexpr_if(lambda.getBody(), capture.getLocation(), variable->getASTContext().getSourceManager()))
    return "first capture " + quoted(*variable) + " inside 'if constexpr'; name it in the brackets";
  return "";
}

}  // namespace

void check_function(const FunctionDecl& function, Objections& objections) {
  if (function.hasAttr<CUDAGlobalAttr>()) return check_kernel(function, objections);
  if (function.hasAttr<CUDALaunchBoundsAttr>())
    objections.refuse(function.getLocation(), "only a kernel may have __launch_bounds__");
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function)) check_overriding(*method, objections);
  check_twin(function, objections);
}

void check_kernel_arguments(const FunctionDecl& kernel, Objections& objections) {
  const TemplateArgumentList* arguments = kernel.getTemplateSpecializationArgs();
  const TagDecl* type = arguments ? UnnameableTypes(objections).in(arguments->asArray()) : nullptr;
  if (!type) return;
  const SourceLocation launch = kernel.getPointOfInstantiation();
  objections.refuse(objections.is_users(launch) ? launch : type->getLocation(),
                    "a kernel's template argument cannot be " + describe(*type));
}

void check_variable(const VarDecl& variable, Objections& objections) {
  if (!has_memory_space(variable)) return;
  const SourceLocation place = variable.getLocation();
  const FunctionDecl* function = enclosing_function(variable);
  if (variable.isStaticDataMember() && !variable.isOutOfLine() && !variable.getType().isConstQualified())
    objections.refuse(place, "a member of a class cannot be __device__, __constant__ or __shared__; move it out");
  if (function && variable.isStaticLocal() && space_of(*function) == Space::Host)
    objections.refuse(place, "a host function cannot hold a device variable; move it out");
  if (is_managed(variable) && (variable.getType().isConstQualified() || variable.getType()->isReferenceType()))
    objections.refuse(place, "a __managed__ variable cannot be const or a reference");
}

void check_lambda(const LambdaExpr& lambda, Objections& objections) {
  const CXXMethodDecl& call = *lambda.getCallOperator();
  const SourceLocation place = lambda.getBeginLoc();
  if (!is_written<CUDADeviceAttr>(call) && !is_written<CUDAHostAttr>(call)) return;
  if (!objections.flags.extended_lambda)
    objections.refuse(place, "__device__ or __host__ on a lambda needs --extended-lambda");
  if (!is_extended(*lambda.getLambdaClass())) return;
  const auto cannot = [&](const std::string& fault) {
    if (!fault.empty()) objections.refuse(place, "a __device__ lambda in host code cannot " + fault);
  };
  if (const std::string where = fault_in_surroundings(*lambda.getLambdaClass(), objections); !where.empty())
    cannot("be in " + where);
  if (lambda.getCaptureDefault() == LCD_ByRef) cannot("capture by reference");
  if (lambda.isGenericLambda() && space_of(call) == Space::Both) cannot("be generic if it is also __host__");
  for (const LambdaCapture& capture : lambda.captures()) cannot(fault_in_capture(lambda, capture, objections));
}

}  // namespace lockstep::plugin
