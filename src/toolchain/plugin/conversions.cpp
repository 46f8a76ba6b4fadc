#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

constexpr unsigned kWide = 128;

/// PTX's `cvt.rzi`, which saturates.
Value* convert(IRBuilder<>& builder, Value* real, bool is_long, bool is_signed) {
  using namespace Intrinsic;
  constexpr ID kFromDouble[2][2] = {{nvvm_d2ui_rz, nvvm_d2i_rz}, {nvvm_d2ull_rz, nvvm_d2ll_rz}};
  constexpr ID kFromFloat[2][2] = {{nvvm_f2ui_rz, nvvm_f2i_rz}, {nvvm_f2ull_rz, nvvm_f2ll_rz}};
  constexpr ID kFlushing[2][2] = {{nvvm_f2ui_rz_ftz, nvvm_f2i_rz_ftz}, {nvvm_f2ull_rz_ftz, nvvm_f2ll_rz_ftz}};
  if (real->getType()->isDoubleTy()) return builder.CreateIntrinsic(kFromDouble[is_long][is_signed], {real});
  const bool flushes = builder.GetInsertBlock()->getParent()->getDenormalMode(APFloat::IEEEsingle()).inputsAreZero();
  return builder.CreateIntrinsic((flushes ? kFlushing : kFromFloat)[is_long][is_signed],
                                 {builder.CreateFPExt(real, builder.getFloatTy())});
}

Value* to_wide_integer(IRBuilder<>& builder, Value* real, bool is_signed) {
  Type* type = builder.getDoubleTy();
  Type* wide = builder.getIntNTy(kWide);
  real = builder.CreateFPExt(real, type);
  Value* size = is_signed ? builder.CreateUnaryIntrinsic(Intrinsic::fabs, real) : real;
  // Each step is exact.
  Value* high = convert(builder, builder.CreateFMul(size, ConstantFP::get(type, 0x1p-64)), true, false);
  Value* rest = builder.CreateFMA(builder.CreateUIToFP(high, type), ConstantFP::get(type, -0x1p64), size);
  Value* whole = builder.CreateOr(builder.CreateShl(builder.CreateZExt(high, wide), 64),
                                  builder.CreateZExt(convert(builder, rest, true, false), wide));
  Value* is_too_large = builder.CreateFCmpOGE(size, ConstantFP::get(type, 0x1p128));
  whole = builder.CreateSelect(is_too_large, Constant::getAllOnesValue(wide), whole);
  Value* top_bit = builder.getInt(APInt::getSignMask(kWide));
  if (is_signed) {
    Value* negative = builder.CreateNeg(builder.CreateBinaryIntrinsic(Intrinsic::umin, whole, top_bit));
    Value* positive = builder.CreateBinaryIntrinsic(Intrinsic::umin, whole, builder.CreateNot(top_bit));
    whole = builder.CreateSelect(builder.CreateFCmpOLT(real, ConstantFP::getZero(type)), negative, positive);
  }
  return builder.CreateSelect(builder.CreateFCmpUNO(real, real), top_bit, whole);
}

/// nvcc makes a narrow integer from the low bits of an `int` or an `unsigned`.
Value* to_integer(IRBuilder<>& builder, Value* real, Type* type, bool is_signed) {
  const unsigned width = type->getIntegerBitWidth();
  return builder.CreateTrunc(
      width > 64 ? to_wide_integer(builder, real, is_signed) : convert(builder, real, width > 32, is_signed), type);
}

/// Converts the top 64 bits, the last of which stands for all below it, and scales the result.
Value* from_wide_integer(IRBuilder<>& builder, Value* whole, Type* type, bool is_signed) {
  Type* wide = builder.getIntNTy(kWide);
  Type* i64 = builder.getInt64Ty();
  Type* real = type->isDoubleTy() ? type : builder.getFloatTy();
  whole = builder.CreateIntCast(whole, wide, is_signed);
  Value* size = is_signed ? builder.CreateBinaryIntrinsic(Intrinsic::abs, whole, builder.getFalse()) : whole;
  Value* high = builder.CreateTrunc(builder.CreateLShr(size, 64), i64);
  Value* excess =
      builder.CreateSub(builder.getInt64(64), builder.CreateBinaryIntrinsic(Intrinsic::ctlz, high, builder.getFalse()));
  Value* shift = builder.CreateZExt(excess, wide);
  Value* top = builder.CreateLShr(size, shift);
  Value* is_inexact = builder.CreateICmpNE(builder.CreateShl(top, shift), size);
  Value* rounded =
      builder.CreateUIToFP(builder.CreateOr(builder.CreateTrunc(top, i64), builder.CreateZExt(is_inexact, i64)), real);
  const fltSemantics& format = real->getFltSemantics();
  Value* scale = builder.CreateShl(builder.CreateAdd(excess, builder.getInt64(APFloat::semanticsMaxExponent(format))),
                                   APFloat::semanticsPrecision(format) - 1);
  scale = builder.CreateBitCast(builder.CreateTrunc(scale, builder.getIntNTy(real->getScalarSizeInBits())), real);
  Value* result = builder.CreateFMul(rounded, scale);
  if (is_signed) result = builder.CreateSelect(builder.CreateIsNeg(whole), builder.CreateFNeg(result), result);
  return builder.CreateFPTrunc(result, type);
}

/// What stands for the instruction, if it is a conversion that needs it.
Value* defined_conversion(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  Type* type = instruction.getType();
  if (type->isVectorTy()) return nullptr;
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    const bool is_signed = call->getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!is_signed && call->getIntrinsicID() != Intrinsic::fptoui_sat) return nullptr;
    return to_integer(builder, call->getArgOperand(0), type, is_signed);
  }
  if (!isa<SIToFPInst, UIToFPInst>(instruction)) return nullptr;
  Value* whole = instruction.getOperand(0);
  if (whole->getType()->getIntegerBitWidth() <= 64) return nullptr;
  return from_wide_integer(builder, whole, type, isa<SIToFPInst>(instruction));
}

/// To nvcc a bool is a signed byte, which is true unless it is zero. To clang it is the byte's lowest bit.
void read_as_byte(TruncInst& bit, LoadInst& byte) {
  byte.setMetadata(LLVMContext::MD_range, nullptr);
  byte.setMetadata(LLVMContext::MD_noundef, nullptr);
  for (User* user : make_early_inc_range(bit.users())) {
    if (!isa<ZExtInst, UIToFPInst>(user)) continue;
    auto& number = cast<Instruction>(*user);
    IRBuilder<> builder(&number);
    number.replaceAllUsesWith(isa<ZExtInst>(number) ? builder.CreateSExt(&byte, number.getType())
                                                    : builder.CreateSIToFP(&byte, number.getType()));
    number.eraseFromParent();
  }
  bit.replaceAllUsesWith(IRBuilder<>(&bit).CreateIsNotNull(&byte));
  bit.eraseFromParent();
}

}  // namespace

void define_conversions(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (Value* defined = defined_conversion(instruction)) {
      instruction.replaceAllUsesWith(defined);
      instruction.eraseFromParent();
    }
  }
}

void read_bools_as_bytes(Function& function) {
  SmallVector<std::pair<TruncInst*, LoadInst*>> reads;
  for (Instruction& instruction : instructions(function)) {
    auto* bit = dyn_cast<TruncInst>(&instruction);
    auto* byte = bit && bit->getType()->isIntegerTy(1) ? dyn_cast<LoadInst>(bit->getOperand(0)) : nullptr;
    if (byte && byte->getType()->isIntegerTy(8)) reads.emplace_back(bit, byte);
  }
  for (const auto& [bit, byte] : reads) read_as_byte(*bit, *byte);
}

}  // namespace lockstep::plugin
