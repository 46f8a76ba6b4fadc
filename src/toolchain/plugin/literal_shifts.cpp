#include "toolchain/plugin/literal_shifts.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>

namespace lockstep::plugin {
namespace {

using namespace clang;

class LiteralShifts : public ASTConsumer, DynamicRecursiveASTVisitor {
  void Initialize(ASTContext& context) override { context_ = &context; }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* each : group) TraverseDecl(each);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override { TraverseDecl(variable); }

  /// A template's instantiations come by themselves.
  bool TraverseDecl(Decl* declaration) override {
    return !declaration || declaration->isTemplated() || DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitBinaryOperator(BinaryOperator* shift) override {
    const QualType type = shift->getType();
    Expr::EvalResult count;
    if (!shift->isShiftOp() || shift->isInstantiationDependent() || !type->isIntegerType() ||
        !shift->getRHS()->EvaluateAsInt(count, *context_)) {
      return true;
    }
    const unsigned width = context_->getIntWidth(type);
    if (count.Val.getInt().ult(width) || !shift->getLHS()->isEvaluatable(*context_)) return true;
    const bool keeps_sign = shift->getOpcode() == BO_Shr && type->isSignedIntegerType();
    if (!keeps_sign) shift->setOpcode(BO_And);
    shift->setRHS(IntegerLiteral::Create(*context_, llvm::APInt(width, keeps_sign ? width - 1 : 0), type,
                                         shift->getOperatorLoc()));
    return true;
  }

  ASTContext* context_ = nullptr;
};

}  // namespace

std::unique_ptr<ASTConsumer> define_literal_shifts() { return std::make_unique<LiteralShifts>(); }

}  // namespace lockstep::plugin
