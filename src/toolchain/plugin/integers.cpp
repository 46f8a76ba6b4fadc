#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// Functions of this name return their argument, which the optimiser does not know.
constexpr StringLiteral kDivisor = "lockstep.divisor.";

void replace(Instruction& instruction, Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

/// The back end turns the selection back into one shift, as PTX's clamps the count.
void clamp_shift(Instruction& shift) {
  Value* count = shift.getOperand(1);
  const unsigned width = shift.getType()->getIntegerBitWidth();
  if (width < 32 || match(count, m_SpecificInt_ICMP(ICmpInst::ICMP_ULT, APInt(width, width)))) return;
  IRBuilder<> builder(&shift);
  count = builder.CreateTrunc(count, builder.getInt32Ty());
  const auto shifted_by = [&](Value* bits) {
    return builder.CreateBinOp(static_cast<Instruction::BinaryOps>(shift.getOpcode()), shift.getOperand(0),
                               builder.CreateZExt(bits, shift.getType()));
  };
  if (shift.getOpcode() == Instruction::AShr)
    return replace(shift,
                   shifted_by(builder.CreateBinaryIntrinsic(Intrinsic::umin, count, builder.getInt32(width - 1))));
  Value* is_in_range = builder.CreateICmpULT(count, builder.getInt32(width));
  replace(shift, builder.CreateSelect(is_in_range, shifted_by(count), Constant::getNullValue(shift.getType())));
}

void hide_divisor(Instruction& division) {
  Type* type = division.getType();
  Value* divisor = division.getOperand(1);
  if (isa<ConstantInt>(divisor) && !match(divisor, m_CombineOr(m_Zero(), m_AllOnes()))) return;
  FunctionCallee hide =
      division.getModule()->getOrInsertFunction((kDivisor + Twine(type->getIntegerBitWidth())).str(), type, type);
  auto& function = cast<Function>(*hide.getCallee());
  function.setDoesNotAccessMemory();
  for (const auto kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync, Attribute::Speculatable})
    function.addFnAttr(kind);
  IRBuilder<> builder(&division);
  division.setOperand(1, builder.CreateCall(hide, divisor));
  if (type->getIntegerBitWidth() <= 64) return;
  // The back end writes a loop for this, with other results than PTX's instruction has.
  builder.SetInsertPoint(division.getNextNode());
  Value* result =
      builder.Insert(SelectInst::Create(builder.CreateIsNull(divisor), Constant::getAllOnesValue(type), &division));
  division.replaceUsesWithIf(result, [&](Use& use) { return use.getUser() != result; });
}

void reveal_divisor(Instruction& division, Value* divisor) {
  Type* type = division.getType();
  if (match(divisor, m_Zero()) || isa<UndefValue>(divisor)) return replace(division, Constant::getAllOnesValue(type));
  if (match(divisor, m_AllOnes())) {
    if (division.getOpcode() == Instruction::SRem) return replace(division, Constant::getNullValue(type));
    if (division.getOpcode() == Instruction::SDiv)
      return replace(division, IRBuilder<>(&division).CreateNeg(division.getOperand(0)));
  }
  division.setOperand(1, divisor);
}

SmallVector<CallInst*> hidden_divisors(Function& function) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call && call->getCalledOperand()->getName().starts_with(kDivisor)) calls.push_back(call);
  }
  return calls;
}

/// A copy that LLVM cannot see through.
Value* moved(IRBuilder<>& builder, Value* value) {
  Type* type = value->getType();
  const bool is_long = type->isIntegerTy(64);
  if (!is_long && !type->isIntegerTy(32)) return builder.CreateFreeze(value);
  CallInst* move = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, type, false), is_long ? "mov.b64 $0, $1;" : "mov.b32 $0, $1;",
                     is_long ? "=l,l" : "=r,r", /*hasSideEffects=*/false),
      value);
  move->setDoesNotAccessMemory();
  return move;
}

/// Calls `visit` once for each instruction that integer arithmetic carries the value to.
void follow_arithmetic(Instruction& start, function_ref<void(Instruction&)> visit) {
  SmallSetVector<Instruction*, 16> reached;
  const auto add_users = [&](Instruction& instruction) {
    for (User* user : instruction.users()) {
      if (isa<BinaryOperator, PHINode>(user)) reached.insert(cast<Instruction>(user));
    }
  };
  add_users(start);
  for (size_t next = 0; next < reached.size(); ++next) {
    visit(*reached[next]);
    add_users(*reached[next]);
  }
}

/// A product with a large constant that is no size, or one that a loop feeds back into itself.
bool is_hash(Instruction& product) {
  constexpr unsigned kLargeBits = 17, kZerosOfSize = 4;
  const APInt* factor = nullptr;
  if (!match(&product, m_c_Mul(m_Value(), m_APInt(factor))) || factor->isPowerOf2()) return false;
  if (factor->abs().getActiveBits() >= kLargeBits && factor->countr_zero() < kZerosOfSize) return true;
  bool feeds_itself = false;
  follow_arithmetic(product, [&](Instruction& reached) { feeds_itself |= &reached == &product; });
  return feeds_itself;
}

}  // namespace

void define_integer_operations(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    // clang has folded an operation on literals, such as `1 << 32`.
    for (Use& operand : instruction.operands()) {
      if (isa<PoisonValue>(operand) && operand->getType()->isIntegerTy())
        operand = Constant::getNullValue(operand->getType());
    }
    if (!instruction.getType()->isIntegerTy()) continue;
    if (instruction.isShift()) {
      clamp_shift(instruction);
    } else if (instruction.isIntDivRem()) {
      hide_divisor(instruction);
    } else if (const auto* call = dyn_cast<IntrinsicInst>(&instruction);
               call && is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::abs}, call->getIntrinsicID())) {
      // Whether 0, or the least number, gives poison.
      instruction.setOperand(1, ConstantInt::getFalse(function.getContext()));
    }
  }
}

bool reveal_known_divisors(Function& function) {
  bool changed = false;
  for (CallInst* call : hidden_divisors(function)) {
    Value* divisor = call->getArgOperand(0);
    if (!isa<Constant>(divisor) && !isKnownNonZero(divisor, function.getDataLayout())) continue;
    for (User* user : SmallSetVector<User*, 4>(from_range, call->users())) {
      auto& division = cast<Instruction>(*user);
      if (division.isIntDivRem() && division.getOperand(1) == call) reveal_divisor(division, divisor);
    }
    replace(*call, divisor);
    changed = true;
  }
  return changed;
}

void finish_integer_operations(Function& function) {
  reveal_known_divisors(function);
  for (CallInst* call : hidden_divisors(function)) {
    IRBuilder<> builder(call);
    replace(*call, moved(builder, call->getArgOperand(0)));
  }
  // Otherwise `size_t bytes = rows * columns` would get the true product, where a GPU's wraps.
  for (Instruction& instruction : instructions(function)) {
    if (is_contained({Instruction::Mul, Instruction::Shl}, instruction.getOpcode()) &&
        instruction.getType()->isIntegerTy(32))
      instruction.dropPoisonGeneratingFlags();
  }
}

void let_hashes_wrap(Function& function) {
  const auto let_wrap = [](Instruction& instruction) {
    if (isa<OverflowingBinaryOperator>(instruction)) instruction.setHasNoSignedWrap(false);
  };
  for (Instruction& product : instructions(function)) {
    if (product.getOpcode() != Instruction::Mul || !product.hasNoSignedWrap() || !is_hash(product)) continue;
    let_wrap(product);
    follow_arithmetic(product, let_wrap);
  }
}

}  // namespace lockstep::plugin
