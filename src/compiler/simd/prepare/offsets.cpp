#include "compiler/simd/prepare/offsets.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kOffsetBits = 32;
/// Bounds the recursion. What lies deeper stays wide.
constexpr unsigned kMaxDepth = 64;

class Narrower {
 public:
  explicit Narrower(LLVMContext& context) : type_(IntegerType::get(context, kOffsetBits)) {}

  /// Replaces the truncations among the terms of a 32-bit sum.
  void rewrite(Value* offset, unsigned depth = 0) {
    auto* instruction = dyn_cast<Instruction>(offset);
    if (!instruction || depth == kMaxDepth || !rewritten_.insert(instruction).second) return;
    if (isa<TruncInst>(instruction)) return instruction->replaceAllUsesWith(low_half(instruction->getOperand(0), 0));
    if (instruction->getOpcode() != Instruction::Add) return;
    for (unsigned side = 0; side < 2; ++side) rewrite(instruction->getOperand(side), depth + 1);
  }

 private:
  Value* low_half(Value* wide, unsigned depth) {
    if (Value* known = halves_.lookup(wide)) return known;
    if (auto* constant = dyn_cast<Constant>(wide)) return ConstantExpr::getTrunc(constant, type_);
    Value* half = build(*cast<Instruction>(wide), depth + 1);
    rewritten_.insert(half);
    return halves_[wide] = half;
  }

  Value* build(Instruction& wide, unsigned depth) {
    IRBuilder<> builder(&wide);
    const auto operand = [&](unsigned index) { return low_half(wide.getOperand(index), depth); };
    switch (depth < kMaxDepth ? wide.getOpcode() : 0) {
      case Instruction::ZExt:
      case Instruction::SExt: return builder.CreateIntCast(wide.getOperand(0), type_, isa<SExtInst>(wide));
      case Instruction::Shl:
        if (const auto* by = dyn_cast<ConstantInt>(wide.getOperand(1)); !by || by->uge(kOffsetBits)) break;
        [[fallthrough]];
      case Instruction::Add:
      case Instruction::Sub:
      case Instruction::Mul:
      case Instruction::And:
      case Instruction::Or:
      case Instruction::Xor: {
        Value* left = operand(0);
        return builder.CreateBinOp(cast<BinaryOperator>(wide).getOpcode(), left, operand(1));
      }
      case Instruction::Select: {
        Value* chosen = operand(1);
        return builder.CreateSelect(wide.getOperand(0), chosen, operand(2));
      }
      case Instruction::PHI: {
        PHINode* phi = builder.CreatePHI(type_, wide.getNumOperands());
        halves_[&wide] = phi;
        for (const auto& [index, from] : enumerate(cast<PHINode>(wide).blocks()))
          phi->addIncoming(operand(index), from);
        return phi;
      }
      default: break;
    }
    builder.SetInsertPoint(*wide.getInsertionPointAfterDef());
    return builder.CreateTrunc(&wide, type_);
  }

  IntegerType* type_;
  DenseMap<Value*, Value*> halves_;
  SmallPtrSet<Value*, 32> rewritten_;
};

}  // namespace

void narrow_offsets(Function& kernel, const Options& options) {
  if (!options.enabled(Optimization::NarrowOffsets)) return;
  Narrower narrower(kernel.getContext());
  for (Instruction& instruction : instructions(kernel)) {
    const auto access = access_of(instruction);
    if (access && abi::uses_offsets(access->space())) narrower.rewrite(access->address());
  }
}

}  // namespace lockstep::simd
