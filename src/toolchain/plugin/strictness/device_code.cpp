// nvcc's rules for what device code may call, name and say.
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

#include "toolchain/plugin/strictness/rules.h"

namespace lockstep::plugin {
namespace {

using namespace clang;

bool is_record_named(QualType type, std::initializer_list<StringRef> names) {
  const TagDecl* record = type->getAsTagDecl();
  return record && is_one_of(name_of(*record), names);
}

/// Whether nvcc's own headers make a function of the standard library, or one that stands in for it here, the host's
/// alone.
bool is_hosts_in_library(const FunctionDecl& callee) {
  const StringRef name = name_of(callee);
  const SourceManager& sources = callee.getASTContext().getSourceManager();
  const StringRef file = llvm::sys::path::filename(sources.getFilename(sources.getExpansionLoc(callee.getLocation())));
  if (is_one_of(file, {"cmath", "std_abs.h", "__clang_cuda_cmath.h", "__clang_cuda_math_forward_declares.h"})) {
    // The templates take integers, and arguments of mixed types.
    return (callee.getPrimaryTemplate() && !is_one_of(name, {"pow", "abs", "remquo"})) ||
           is_one_of(name, {"fpclassify", "isnormal", "isgreater", "isgreaterequal", "isless", "islessequal",
                            "islessgreater", "isunordered"});
  }
  if (const auto* method = dyn_cast<CXXMethodDecl>(&callee);
      method && name_of(*method->getParent()) == "initializer_list")
    return false;
  const bool is_cast = is_one_of(name, {"move", "forward"}) && callee.getNumParams() == 1;
  return callee.getEnclosingNamespaceContext()->isStdNamespace() && !is_cast && name != "is_constant_evaluated";
}

/// The oldest architecture for which nvcc declares one of the toolkit's functions, or 0.
int oldest_with(const FunctionDecl& callee) {
  const StringRef name = name_of(callee);
  const QualType last = callee.param_empty() ? callee.getReturnType() : callee.parameters().back()->getType();
  if (name.starts_with("__reduce_") || name == "__float_to_tf32") return 80;
  if ((name.starts_with("__hfma") || name == "__hcmadd") && is_record_named(last, {"__nv_bfloat16", "__nv_bfloat162"}))
    return 80;
  if (name == "__isClusterShared" || name == "__isCtaShared" ||
      (name.starts_with("atomicAdd") && is_record_named(last, {"float2", "float4"})))
    return 90;
  const bool is_exchange = name.starts_with("atomicCAS") || name.starts_with("atomicExch");
  return is_exchange && callee.getASTContext().getTypeSize(last) == 128 ? 90 : 0;
}

/// Whether it is a wmma fragment of a type that came with sm_80.
bool is_amperes_fragment(QualType type) {
  constexpr unsigned kElement = 4;
  const auto* fragment =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  if (!fragment || name_of(*fragment) != "fragment" || fragment->getQualifiedNameAsString() != "nvcuda::wmma::fragment")
    return false;
  const QualType element = fragment->getTemplateArgs()[kElement].getAsType();
  return element->isSpecificBuiltinType(BuiltinType::Double) || is_record_named(element, {"__nv_bfloat16", "tf32"});
}

bool is_hosts_builtin(StringRef name) {
  if (!name.consume_front("__builtin_")) return name.starts_with("__sync_");
  return name.starts_with("ctz") || name.starts_with("bswap") || name.starts_with("parity") ||
         name.ends_with("_overflow") || is_one_of(name, {"prefetch", "trap"});
}

/// What an operand of `asm` must be, if the type is not that.
StringRef mismatch(StringRef constraint, QualType type, const ASTContext& context) {
  if (!type->isScalarType()) return "";
  const uint64_t bits = context.getTypeSize(type);
  const bool is_real = type->isRealFloatingType();
  return llvm::StringSwitch<StringRef>(constraint.ltrim("=+&"))
      .Case("h", !is_real && bits == 16 ? "" : "a 16-bit integer")
      .Case("r", !is_real && bits == 32 ? "" : "a 32-bit integer")
      .Case("l", !is_real && bits == 64 ? "" : "a 64-bit integer or a pointer")
      .Case("f", is_real && bits == 32 ? "" : "a float")
      .Case("d", is_real && bits == 64 ? "" : "a double")
      .Default("");
}

class DeviceCode : public ConstDynamicRecursiveASTVisitor {
  using Base = ConstDynamicRecursiveASTVisitor;

 public:
  DeviceCode(const FunctionDecl& function, Objections& objections)
      : function_(function), context_(function.getASTContext()), objections_(objections) {
    // For the calls of a loop over a range, and of a structured binding.
    ShouldVisitImplicitCode = true;
  }

 private:
  // What is visited.

  bool TraverseStmt(const Stmt* statement) override {
    // These are not evaluated, or were written elsewhere.
    if (!statement ||
        isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr, ConceptSpecializationExpr, CXXDefaultArgExpr,
            CXXDefaultInitExpr, SubstNonTypeTemplateParmExpr>(statement) ||
        isa<CXXRewrittenBinaryOperator>(statement))
      return true;
    const llvm::SaveAndRestore constant(is_constant_, is_constant_ || isa<ConstantExpr>(statement));
    path_.push_back(statement);
    Base::TraverseStmt(statement);
    path_.pop_back();
    return true;
  }

  bool TraverseDecl(const Decl* declaration) override {
    if (!declaration || declaration->isTemplated() || isa<RecordDecl, FunctionDecl>(declaration)) return true;
    const auto* variable = dyn_cast<VarDecl>(declaration);
    const llvm::SaveAndRestore constant(
        is_constant_, is_constant_ || (variable ? variable->isConstexpr() : !isa<BindingDecl>(declaration)));
    const bool may_fold = variable && (variable->isStaticLocal() || variable->getType().isConstant(context_));
    const llvm::SaveAndRestore initializer(foldable_, may_fold ? variable->getInit() : foldable_);
    return Base::TraverseDecl(declaration);
  }

  bool TraverseTypeLoc(TypeLoc type, bool with_qualifier) override {
    if (type.isNull() || type.getAs<DecltypeTypeLoc>() || type.getAs<TypeOfExprTypeLoc>()) return true;
    const llvm::SaveAndRestore constant(is_constant_, true);
    return Base::TraverseTypeLoc(type, with_qualifier);
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc& argument) override {
    const llvm::SaveAndRestore constant(is_constant_, true);
    return Base::TraverseTemplateArgumentLoc(argument);
  }

  bool TraverseType(QualType, bool) override { return true; }
  bool TraverseAttr(const Attr*) override { return true; }

  bool TraverseLambdaExpr(const LambdaExpr* lambda) override {
    return llvm::all_of(lambda->capture_inits(), [&](const Expr* value) { return TraverseStmt(value); });
  }

  bool TraverseIfStmt(const IfStmt* choice) override {
    const std::optional<const Stmt*> taken = choice->getNondiscardedCase(context_);
    if (!taken) return Base::TraverseIfStmt(choice);
    return TraverseStmt(choice->getInit()) && TraverseStmt(choice->getCond()) && TraverseStmt(*taken);
  }

  // How an objection is raised.

  enum class If { Generated, Reached };

  void object(If condition, SourceLocation place, std::string text) {
    objections_.pending.push_back({{place, std::move(text)}, mangled_names(function_), condition == If::Reached});
  }

  void refuse(const Stmt* statement, const Twine& reason) { objections_.refuse(statement->getBeginLoc(), reason); }

  /// Whether nvcc may work out, as it compiles, the expression that is being visited.
  bool is_folded() const {
    const auto is_known = [&](const Expr* value) {
      return !value->isValueDependent() && value->isEvaluatable(context_);
    };
    return is_constant_ || (foldable_ && is_known(foldable_)) || llvm::any_of(path_, [&](const Stmt* outer) {
             return isa<AsmStmt>(outer) || (isa<CallExpr, CXXConstructExpr>(outer) && is_known(cast<Expr>(outer)));
           });
  }

  // Calls.

  bool VisitCallExpr(const CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (!callee) return true;
    if (is_hosts_builtin(name_of(*callee))) check_builtin(call->getExprLoc(), quoted(*callee));
    check_space(*callee, call->getExprLoc());
    if (!objections_.is_users(callee->getLocation())) check_intrinsic(*callee, *call);
    return true;
  }

  bool VisitCXXConstructExpr(const CXXConstructExpr* construction) override {
    if (!construction->isElidable()) check_space(*construction->getConstructor(), construction->getExprLoc());
    return true;
  }

  bool VisitAtomicExpr(const AtomicExpr* atomic) override {
    check_builtin(atomic->getExprLoc(), '\'' + atomic->getOpAsString().str() + '\'');
    return true;
  }

  void check_builtin(SourceLocation place, const std::string& name) {
    if (space_of(function_) != Space::Device || objections_.tests_for_clang || is_folded()) return;
    object(If::Generated, place, Objections::refusal(name + " is for the host alone; use one of CUDA's intrinsics"));
  }

  void check_space(const FunctionDecl& callee, SourceLocation place) {
    const auto* constructor = dyn_cast<CXXConstructorDecl>(&callee);
    if (callee.isDefaulted() || callee.isImplicit() || callee.isConsteval() ||
        (constructor && constructor->isInheritingConstructor()))
      return;
    const bool is_users = objections_.is_users(callee.getLocation());
    if (is_users ? !callee.isConstexpr() || space_of(callee) != Space::Host : !is_hosts_in_library(callee)) return;
    if (isa<CXXConversionDecl>(callee) && is_constant_) return;
    // What stands in for a math function here is not constexpr, though the library's is.
    const bool is_math = !is_users && callee.getDeclContext()->getRedeclContext()->isTranslationUnit();
    const bool is_constexpr = callee.isConstexpr() || is_math;
    if (is_constexpr && objections_.flags.relaxed_constexpr) return;
    const std::string reason =
        is_math ? quoted(callee) + " of these types is a constexpr host function" +
                      (callee.getPrimaryTemplate() ? "; give it only floats or only doubles, or" : ";") +
                      " add --expt-relaxed-constexpr"
        : is_constexpr
            ? quoted(callee) + " is a constexpr host function; device code needs --expt-relaxed-constexpr to call it"
            : quoted(callee) + " is a host function; <cuda/std/...> has the library for the device";
    if (space_of(function_) == Space::Both) {
      if (!is_folded())
        object(If::Reached, place, "nvcc would only warn of this, and leave out the code that needs it: " + reason);
    } else if (is_constexpr) {
      objections_.refuse(place, reason);
    } else {
      object(If::Generated, place, Objections::refusal(reason));
    }
  }

  void check_intrinsic(const FunctionDecl& callee, const CallExpr& call) {
    constexpr int kFirstWithoutThem = 70;
    const SourceLocation place = call.getExprLoc();
    const StringRef name = name_of(callee);
    if (!callee.getDeclContext()->getRedeclContext()->isFileContext()) return;
    if (const int oldest = oldest_with(callee); oldest > objections_.flags.architecture)
      objections_.raise(
          {place, objections_.needs_architecture(
                      quoted(callee) + (name.starts_with("atomic") || name.starts_with("__h") ? " of this type" : ""),
                      oldest)});
    const bool is_shuffle = is_one_of(name, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__uni"});
    if ((is_shuffle || is_one_of(name, {"__all", "__any", "__ballot"})) &&
        objections_.flags.architecture >= kFirstWithoutThem) {
      std::string text = Objections::refusal(quoted(callee) + " does not exist from sm_70 on; use " + name + "_sync");
      is_shuffle ? objections_.raise({place, text}) : object(If::Reached, place, std::move(text));
    }
    const auto* address = name.starts_with("atomic") && call.getNumArgs() > 0
                              ? dyn_cast<UnaryOperator>(call.getArg(0)->IgnoreParenImpCasts())
                              : nullptr;
    const VarDecl* target =
        address && address->getOpcode() == UO_AddrOf ? variable_holding(*address->getSubExpr()) : nullptr;
    if (!target || !callee.getDeclContext()->getRedeclContext()->isTranslationUnit()) return;
    check_store(*address->getSubExpr());
    if (target->hasLocalStorage() && !isa<ParmVarDecl>(target))
      object(If::Reached, place,
             "a GPU would stop here: " + quoted(*target) +
                 " is local to a thread, and atomics need global or shared memory");
  }

  // Variables.

  void check_store(const Expr& target) {
    const VarDecl* variable = variable_holding(target);
    if (!variable || !is_written<CUDAConstantAttr>(*variable)) return;
    const std::string reason =
        "device code cannot write " + quoted(*variable) + ", which is __constant__; make it __device__";
    if (isa<DeclRefExpr>(target.IgnoreParens()) && !isa<CallExpr>(path_.back())) return refuse(&target, reason);
    object(If::Reached, target.getBeginLoc(), "a GPU would stop here: " + reason);
  }

  bool VisitBinaryOperator(const BinaryOperator* operation) override {
    if (operation->isAssignmentOp()) check_store(*operation->getLHS());
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator* operation) override {
    if (operation->isIncrementDecrementOp()) check_store(*operation->getSubExpr());
    const Expr* operand = operation->getSubExpr()->IgnoreParens();
    const auto* member = dyn_cast<MemberExpr>(operand);
    const auto* name = dyn_cast<DeclRefExpr>(member ? member->getBase() : operand);
    if (operation->getOpcode() == UO_AddrOf && name &&
        is_one_of(name_of(*name->getDecl()), {"threadIdx", "blockIdx", "blockDim", "gridDim"}) &&
        !objections_.is_users(name->getDecl()->getLocation()))
      refuse(operation, quoted(*name->getDecl()) + " has no address; copy it to a uint3");
    return true;
  }

  /// Whether the variable that is being visited must exist in memory. nvcc copies a value that is only read.
  bool needs_address() const {
    for (const Stmt* user : llvm::drop_begin(llvm::reverse(path_))) {
      if (const auto* member = dyn_cast<MemberExpr>(user)) {
        const auto* method = dyn_cast<CXXMethodDecl>(member->getMemberDecl());
        if (method) return method->isInstance() && !method->isTrivial();
        if (!isa<FieldDecl>(member->getMemberDecl())) return false;
      } else if (const auto* conversion = dyn_cast<ImplicitCastExpr>(user)) {
        if (conversion->isPRValue()) return conversion->getCastKind() == CK_ArrayToPointerDecay;
      } else if (const auto* call = dyn_cast<CallExpr>(user)) {
        const FunctionDecl* callee = call->getDirectCallee();
        const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
        return callee && !callee->isTrivial() && !callee->getBuiltinID() && !(method && method->isStatic());
      } else if (const auto* construction = dyn_cast<CXXConstructExpr>(user)) {
        return !construction->getConstructor()->isCopyOrMoveConstructor();
      } else if (const auto* operation = dyn_cast<UnaryOperator>(user)) {
        return operation->getOpcode() == UO_AddrOf;
      } else if (!isa<ParenExpr>(user)) {
        return isa<DeclStmt>(user);
      }
    }
    return false;
  }

  bool VisitDeclRefExpr(const DeclRefExpr* name) override {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable || !variable->isFileVarDecl() || variable->getType()->isReferenceType() ||
        has_memory_space(*variable) || !objections_.is_users(variable->getLocation()) || !needs_address() ||
        is_folded())
      return true;
    object(If::Generated, name->getLocation(),
           Objections::refusal(
               quoted(*variable) + " is a host variable, and this needs its address; " +
               (variable->isStaticDataMember() ? "use a copy of it" : "add __device__ or __constant__ to it")));
    return true;
  }

  bool VisitVarDecl(const VarDecl* variable) override {
    const QualType type = variable->getType();
    const SourceLocation place = variable->getLocation();
    if (is_amperes_fragment(type) && objections_.flags.architecture < 80)
      objections_.raise({place, objections_.needs_architecture("a fragment of this type", 80)});
    const VariableArrayType* array = context_.getAsVariableArrayType(type);
    if (array && array->getSizeExpr() && !array->getSizeExpr()->isEvaluatable(context_))
      objections_.refuse(place, "an array's size must be a constant in device code");
    const ConstantArrayType* fixed = context_.getAsConstantArrayType(type);
    if (fixed && fixed->isZeroSize() && !variable->hasExternalStorage())
      object(If::Reached, place, Objections::refusal("an array's size cannot be 0 in device code"));
    const Expr* value = variable->isStaticLocal() ? variable->getInit() : nullptr;
    if (value && type->isScalarType() && !value->isEvaluatable(context_))
      object(If::Generated, place,
             Objections::refusal("a static variable in device code needs a constant initialiser"));
    return true;
  }

  // The language.

  bool VisitStmt(const Stmt* statement) override {
    if (isa<CXXThrowExpr, CXXTryStmt>(statement))
      refuse(statement, "device code has no exceptions; put this under #ifndef __CUDA_ARCH__");
    if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(statement))
      refuse(statement, "device code has no typeid or dynamic_cast");
    if (isa<AddrLabelExpr>(statement)) refuse(statement, "device code cannot take a label's address");
    const auto* value = dyn_cast<Expr>(statement);
    if (value && !value->getType().isNull() && value->getType()->isVectorType() && !objections_.tests_for_clang)
      object(If::Reached, value->getExprLoc(),
             Objections::refusal("device code cannot use gcc's vector types; use float4 and its kin"));
    return true;
  }

  bool VisitGCCAsmStmt(const GCCAsmStmt* statement) override {
    const auto check = [&](StringRef name, const std::string& constraint, const Expr* operand) {
      const SourceLocation place = operand->getBeginLoc();
      if (!name.empty() && StringRef(statement->getAsmString()).contains(("%[" + name + "]").str()))
        object(If::Generated, place, Objections::refusal("an operand of asm cannot have a name; use its number"));
      if (const StringRef wanted = mismatch(constraint, operand->getType(), context_); !wanted.empty())
        object(If::Generated, place, Objections::refusal("the operand for \"" + constraint + "\" must be " + wanted));
    };
    for (unsigned index = 0; index < statement->getNumOutputs(); ++index)
      check(statement->getOutputName(index), statement->getOutputConstraint(index), statement->getOutputExpr(index));
    for (unsigned index = 0; index < statement->getNumInputs(); ++index)
      check(statement->getInputName(index), statement->getInputConstraint(index), statement->getInputExpr(index));
    return true;
  }

  const FunctionDecl& function_;
  const ASTContext& context_;
  Objections& objections_;
  /// From the body down to what is being visited.
  std::vector<const Stmt*> path_;
  bool is_constant_ = false;
  /// The initialiser of the constant variable that is being visited.
  const Expr* foldable_ = nullptr;
};

}  // namespace

void check_device_code(const FunctionDecl& function, Objections& objections) {
  if (space_of(function) == Space::Host || function.isDefaulted()) return;
  DeviceCode code(function, objections);
  ConstDynamicRecursiveASTVisitor& visitor = code;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer* member : constructor->inits()) {
      if (member->isWritten()) visitor.TraverseStmt(member->getInit());
    }
  }
  visitor.TraverseStmt(function.getBody());
}

}  // namespace lockstep::plugin
