#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/KnownBits.h>

#include <cstdint>
#include <optional>

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace lockstep::simd {

using Offsets = llvm::SmallVector<int64_t, 0>;

/// How a value differs between the lanes of a gang. Unless it is varying, each lane holds lane 0's value plus a
/// constant offset, with wrap-around. That holds for inactive lanes too, so lane 0's value is all that is computed.
class Shape {
 public:
  static Shape varying() { return {}; }
  static Shape uniform(llvm::KnownBits base) { return {std::move(base), {}}; }
  /// The offsets may have any origin, and bits beyond the base's.
  static Shape pattern(llvm::KnownBits base, Offsets offsets);

  bool is_varying() const { return !base_; }
  bool is_uniform() const { return base_ && offsets_.empty(); }
  /// Each lane's value is known.
  bool is_constant() const { return base_ && base_->isConstant(); }

  /// What is known of lane 0's value.
  const llvm::KnownBits& base() const { return *base_; }
  int64_t offset(unsigned lane) const { return offsets_.empty() ? 0 : offsets_[lane]; }
  llvm::APInt constant(unsigned lane) const;

  /// No lane's value passes the end of the signed or unsigned range on its way from lane 0's.
  bool never_wraps(bool is_signed) const;

  /// What holds for a value that is, in all lanes at once, one or the other.
  Shape join(const Shape& other) const;
  /// Keeps of the known bits only that many at the low end.
  Shape with_low_bits(unsigned count) const;
  unsigned known_low_bits() const { return base_ ? (base_->Zero | base_->One).countr_one() : 0; }

  bool operator==(const Shape&) const = default;

 private:
  Shape() = default;
  Shape(llvm::KnownBits base, Offsets offsets) : base_(std::move(base)), offsets_(std::move(offsets)) {}

  std::optional<llvm::KnownBits> base_;
  Offsets offsets_;
};

/// The shape of a constant, or of a uniform value about which only its type is known.
Shape uniform_shape(const llvm::Value& value);

/// The shape of an instruction other than a phi, given those of its operands.
Shape infer_shape(llvm::Instruction& instruction, unsigned width, llvm::function_ref<Shape(llvm::Value*)> shape_of);

}  // namespace lockstep::simd
