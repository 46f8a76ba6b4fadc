#include "compiler/lift/value.h"

#include "compiler/lift/builder.h"

namespace lockstep::lift {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

/// The variant of an operation that suits the value's type.
template <class T>
T for_type(Value value, T if_unsigned, T if_signed, T if_real) {
  return is_real(value.type()) ? if_real : is_signed(value.type()) ? if_signed : if_unsigned;
}

Value with_ir(Value model, llvm::Value* ir) { return {model.builder(), ir, model.type()}; }

Value binary(Instruction::BinaryOps opcode, Value a, Term b) {
  return with_ir(a, a.builder().CreateBinOp(opcode, a.ir(), b.like(a).ir()));
}

Value shift(Instruction::BinaryOps opcode, Value a, Term amount) {
  return binary(opcode, a, amount.like(a).as_unsigned().to(a.type()));
}

Value compare(CmpInst::Predicate predicate, Value a, Term b) {
  return {a.builder(), a.builder().CreateCmp(predicate, a.ir(), b.like(a).ir()), Type::Pred};
}

Value binary_intrinsic(Intrinsic::ID id, Value a, llvm::Value* b) {
  return with_ir(a, a.builder().CreateBinaryIntrinsic(id, a.ir(), b));
}

Value unary_intrinsic(Intrinsic::ID id, Value a) { return with_ir(a, a.builder().CreateUnaryIntrinsic(id, a.ir())); }

Value ternary_intrinsic(Intrinsic::ID id, Value a, Value b, Value c) {
  return with_ir(a, a.builder().CreateIntrinsic(id, {a.ir()->getType()}, {a.ir(), b.ir(), c.ir()}));
}

}  // namespace

std::optional<uint64_t> Value::constant() const {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(ir_);
  return number ? std::optional(number->getZExtValue()) : std::nullopt;
}

Value Value::as(Type type) const {
  return type == type_ ? *this : Value(*builder_, builder_->CreateBitCast(ir_, builder_->type_for(type)), type);
}

Value Value::to(Type type) const {
  if (type == type_) return *this;
  llvm::Type* target = builder_->type_for(type);
  const auto opcode = llvm::CastInst::getCastOpcode(ir_, is_signed(type_), target, is_signed(type));
  return {*builder_, builder_->CreateCast(opcode, ir_, target), type};
}

bool Value::came_from_real() const {
  const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(ir_);
  return bits() >= 32 && (cast ? cast->getSrcTy() : ir_->getType())->isFloatingPointTy();
}

Value Term::like(Value model) const {
  if (const auto* value = std::get_if<Value>(&term_)) return *value;
  const auto* integer = std::get_if<int64_t>(&term_);
  if (!is_real(model.type())) return constant(model.builder(), model.type(), std::get<int64_t>(term_));
  return with_ir(model, llvm::ConstantFP::get(model.ir()->getType(), integer ? *integer : std::get<double>(term_)));
}

Value constant(Builder& builder, Type type, uint64_t bits) {
  llvm::Value* integer = builder.getIntN(bits_of(type), bits & ones(bits_of(type)));
  return {builder, builder.CreateBitCast(integer, builder.type_for(type)), type};
}

Value operator+(Value a, Term b) { return binary(is_real(a.type()) ? Instruction::FAdd : Instruction::Add, a, b); }
Value operator-(Value a, Term b) { return binary(is_real(a.type()) ? Instruction::FSub : Instruction::Sub, a, b); }
Value operator*(Value a, Term b) { return binary(is_real(a.type()) ? Instruction::FMul : Instruction::Mul, a, b); }
Value operator/(Value a, Term b) {
  return binary(for_type(a, Instruction::UDiv, Instruction::SDiv, Instruction::FDiv), a, b);
}
Value operator%(Value a, Term b) { return binary(is_signed(a.type()) ? Instruction::SRem : Instruction::URem, a, b); }
Value operator&(Value a, Term b) { return binary(Instruction::And, a, b); }
Value operator|(Value a, Term b) { return binary(Instruction::Or, a, b); }
Value operator^(Value a, Term b) { return binary(Instruction::Xor, a, b); }
Value operator<<(Value a, Term amount) { return shift(Instruction::Shl, a, amount); }
Value operator>>(Value a, Term amount) {
  return shift(is_signed(a.type()) ? Instruction::AShr : Instruction::LShr, a, amount);
}
Value operator-(Value a) {
  return is_real(a.type()) ? with_ir(a, a.builder().CreateFNeg(a.ir())) : subtract_from(0, a);
}
Value operator~(Value a) { return a ^ -1; }

Value operator==(Value a, Term b) { return compare(is_real(a.type()) ? CmpInst::FCMP_OEQ : CmpInst::ICMP_EQ, a, b); }
Value operator!=(Value a, Term b) { return compare(is_real(a.type()) ? CmpInst::FCMP_UNE : CmpInst::ICMP_NE, a, b); }
Value operator<(Value a, Term b) {
  return compare(for_type(a, CmpInst::ICMP_ULT, CmpInst::ICMP_SLT, CmpInst::FCMP_OLT), a, b);
}
Value operator<=(Value a, Term b) {
  return compare(for_type(a, CmpInst::ICMP_ULE, CmpInst::ICMP_SLE, CmpInst::FCMP_OLE), a, b);
}
Value operator>(Value a, Term b) {
  return compare(for_type(a, CmpInst::ICMP_UGT, CmpInst::ICMP_SGT, CmpInst::FCMP_OGT), a, b);
}
Value operator>=(Value a, Term b) {
  return compare(for_type(a, CmpInst::ICMP_UGE, CmpInst::ICMP_SGE, CmpInst::FCMP_OGE), a, b);
}

Value select(Value condition, Value if_true, Term if_false) {
  // clang keeps reals in untyped registers. Choosing between them as reals saves moves between register files.
  const Value other = if_false.like(if_true);
  const bool reals = (if_true.came_from_real() || other.came_from_real()) &&
                     (if_true.came_from_real() || if_true.constant()) && (other.came_from_real() || other.constant());
  const Type type = !reals ? if_true.type() : if_true.bits() == 32 ? Type::F32 : Type::F64;
  Builder& builder = condition.builder();
  llvm::Value* chosen = builder.CreateSelect(condition.ir(), if_true.as(type).ir(), other.as(type).ir());
  return Value(builder, chosen, type).as(if_true.type());
}

Value min(Value a, Term b) {
  return binary_intrinsic(for_type(a, Intrinsic::umin, Intrinsic::smin, Intrinsic::minimumnum), a, b.like(a).ir());
}
Value max(Value a, Term b) {
  return binary_intrinsic(for_type(a, Intrinsic::umax, Intrinsic::smax, Intrinsic::maximumnum), a, b.like(a).ir());
}
Value min_or_nan(Value a, Value b) { return binary_intrinsic(Intrinsic::minimum, a, b.ir()); }
Value max_or_nan(Value a, Value b) { return binary_intrinsic(Intrinsic::maximum, a, b.ir()); }
Value abs(Value a) {
  return is_real(a.type()) ? unary_intrinsic(Intrinsic::fabs, a)
                           : binary_intrinsic(Intrinsic::abs, a, a.builder().getFalse());
}

Value count_ones(Value a) { return unary_intrinsic(Intrinsic::ctpop, a); }
Value count_leading_zeros(Value a) { return binary_intrinsic(Intrinsic::ctlz, a, a.builder().getFalse()); }
Value count_trailing_zeros(Value a) { return binary_intrinsic(Intrinsic::cttz, a, a.builder().getFalse()); }
Value reverse_bits(Value a) { return unary_intrinsic(Intrinsic::bitreverse, a); }
Value funnel_left(Value high, Value low, Value amount) { return ternary_intrinsic(Intrinsic::fshl, high, low, amount); }
Value funnel_right(Value high, Value low, Value amount) {
  return ternary_intrinsic(Intrinsic::fshr, high, low, amount);
}

Value fma(Value a, Term b, Term c) { return ternary_intrinsic(Intrinsic::fma, a, b.like(a), c.like(a)); }
Value sqrt(Value a) { return unary_intrinsic(Intrinsic::sqrt, a); }
Value copysign(Term magnitude, Value sign) {
  return binary_intrinsic(Intrinsic::copysign, magnitude.like(sign), sign.ir());
}

Value round_to_integer(Value a, Rounding rounding) {
  switch (rounding) {
    case Rounding::Zero: return unary_intrinsic(Intrinsic::trunc, a);
    case Rounding::Down: return unary_intrinsic(Intrinsic::floor, a);
    case Rounding::Up: return unary_intrinsic(Intrinsic::ceil, a);
    default: return unary_intrinsic(Intrinsic::rint, a);
  }
}

Value half_to_float(Value half) {
  Builder& builder = half.builder();
  return {builder, builder.CreateFPExt(builder.CreateBitCast(half.ir(), builder.getHalfTy()), builder.getFloatTy()),
          Type::F32};
}

Value float_to_half(Value single) {
  Builder& builder = single.builder();
  return {builder, builder.CreateBitCast(builder.CreateFPTrunc(single.ir(), builder.getHalfTy()), builder.getInt16Ty()),
          Type::F16};
}

Values split(Value whole, Type piece) {
  const unsigned width = bits_of(piece);
  if (width == whole.bits()) return {whole.as(piece)};
  Values pieces;
  for (unsigned position = 0; position < whole.bits(); position += width) {
    pieces.push_back((whole.as_unsigned() >> position).to(integer_type(width, false)).as(piece));
  }
  return pieces;
}

Value join(std::span<const Value> pieces, Type whole) {
  if (pieces.size() == 1) return pieces.front().as(whole);
  Value joined = constant(pieces.front().builder(), integer_type(bits_of(whole), false), 0);
  for (size_t index = 0; index < pieces.size(); ++index) {
    joined = joined | pieces[index].as_unsigned().to(joined.type()) << index * pieces[index].bits();
  }
  return joined.as(whole);
}

}  // namespace lockstep::lift
