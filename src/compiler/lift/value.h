// Arithmetic on IR values, written as C++ expressions. It keeps LLVM's headers out of the instruction families.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "compiler/ptx/types.h"

namespace llvm {
class Value;
}

namespace lockstep::lift {

class Builder;
using ptx::Type;

/// Whether the IR holds the type as a floating-point number rather than as bits.
constexpr bool is_real(Type type) { return type == Type::F32 || type == Type::F64; }

constexpr Type integer_type(unsigned bits, bool is_signed) {
  if (bits == 8) return is_signed ? Type::S8 : Type::U8;
  if (bits == 16) return is_signed ? Type::S16 : Type::U16;
  if (bits == 32) return is_signed ? Type::S32 : Type::U32;
  return is_signed ? Type::S64 : Type::U64;
}

/// A number with its lowest `count` bits set.
constexpr uint64_t ones(unsigned count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

/// A scalar of one thread. Its type chooses between signed, unsigned and floating-point operations, as in C.
class Value {
 public:
  Value() = default;
  Value(Builder& builder, llvm::Value* ir, Type type) : builder_(&builder), ir_(ir), type_(type) {}

  Builder& builder() const { return *builder_; }
  llvm::Value* ir() const { return ir_; }
  Type type() const { return type_; }
  unsigned bits() const { return bits_of(type_); }
  std::optional<uint64_t> constant() const;

  /// The same bits as another type of the same width.
  Value as(Type type) const;
  Value as_signed() const { return as(integer_type(bits(), true)); }
  Value as_unsigned() const { return as(integer_type(bits(), false)); }

  /// Converts as a C cast does. A real must be in the range of an integer type.
  Value to(Type type) const;

  /// Whether these bits were last computed as a real.
  bool came_from_real() const;

  /// Known to be no subnormal number, so that a chain of `.ftz` instructions flushes each value once.
  bool is_flushed() const { return flushed_; }
  void mark_flushed() { flushed_ = true; }

 private:
  Builder* builder_ = nullptr;
  llvm::Value* ir_ = nullptr;
  Type type_ = Type::B32;
  bool flushed_ = false;
};

using Values = std::vector<Value>;

/// A value, or a number that takes the type of the other operand.
class Term {
 public:
  Term(Value value) : term_(value) {}
  Term(std::integral auto number) : term_(static_cast<int64_t>(number)) {}
  Term(double number) : term_(number) {}

  Value like(Value model) const;

 private:
  std::variant<Value, int64_t, double> term_;
};

/// The constant with those bits.
Value constant(Builder& builder, Type type, uint64_t bits);

Value operator+(Value a, Term b);
Value operator-(Value a, Term b);
Value operator*(Value a, Term b);
/// An integer division must be defined in C.
Value operator/(Value a, Term b);
Value operator%(Value a, Term b);
Value operator&(Value a, Term b);
Value operator|(Value a, Term b);
Value operator^(Value a, Term b);
/// The amount may have any integer type, and must be less than the width.
Value operator<<(Value a, Term amount);
Value operator>>(Value a, Term amount);
Value operator-(Value a);
Value operator~(Value a);
inline Value operator!(Value predicate) { return ~predicate; }

Value operator==(Value a, Term b);
Value operator!=(Value a, Term b);
Value operator<(Value a, Term b);
Value operator<=(Value a, Term b);
Value operator>(Value a, Term b);
Value operator>=(Value a, Term b);

/// `number - a` and `number / a`.
inline Value subtract_from(Term number, Value a) { return number.like(a) - a; }
inline Value divide_into(Term number, Value a) { return number.like(a) / a; }

Value select(Value condition, Value if_true, Term if_false);

/// `otherwise`, except where the condition holds.
inline Value replace_if(Value condition, Term replacement, Value otherwise) {
  return select(condition, replacement.like(otherwise), otherwise);
}

/// Among reals, a number beats a NaN and -0 is less than +0.
Value min(Value a, Term b);
Value max(Value a, Term b);
/// Likewise, but a NaN wins.
Value min_or_nan(Value a, Value b);
Value max_or_nan(Value a, Value b);
Value abs(Value a);

Value count_ones(Value a);
Value count_leading_zeros(Value a);
Value count_trailing_zeros(Value a);
Value reverse_bits(Value a);
/// The upper or the lower half of high:low, shifted by the amount modulo the width.
Value funnel_left(Value high, Value low, Value amount);
Value funnel_right(Value high, Value low, Value amount);

enum class Rounding {
  Nearest,
  Zero,
  Down,
  Up,
  /// Truncates, and sets the last bit if that lost anything. Rounding this to a shorter format is as good as
  /// rounding the exact number.
  Odd,
};

Value fma(Value a, Term b, Term c);
Value sqrt(Value a);
Value copysign(Term magnitude, Value sign);
Value round_to_integer(Value a, Rounding rounding);
inline Value is_nan(Value a) { return a != a; }  // NOLINT(misc-redundant-expression)

/// Between F16 and F32, to nearest. The payload of a NaN is unspecified.
Value half_to_float(Value half);
Value float_to_half(Value single);

/// The value cut into pieces of a narrower type, lowest first, and the reverse.
Values split(Value whole, Type piece);
Value join(std::span<const Value> pieces, Type whole);

}  // namespace lockstep::lift
