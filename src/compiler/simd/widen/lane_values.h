#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/simd/analysis/divergence.h"
#include "compiler/simd/widen/gang_builder.h"

namespace lockstep::simd {

/// What stands for each of one thread's values in the gang's code. The stored form is lane 0's scalar unless the value
/// is varying, a mask if it is a varying i1, and a vector otherwise. Other forms are built where they are asked for.
class LaneValues {
 public:
  LaneValues(GangBuilder& builder, const Divergence& divergence) : builder_(builder), divergence_(divergence) {}

  Shape shape(const llvm::Value* value) const { return divergence_.shape(value); }

  llvm::Type* stored_type(const llvm::Value* value) const;
  void set(llvm::Value* value, llvm::Value* stored);
  /// Takes a vector of any element type, i1 included.
  void set_vector(llvm::Value* value, llvm::Value* vector);
  /// The value in the stored form of `user`, whose shape is no more precise.
  llvm::Value* as_stored_by(llvm::Value* value, const llvm::Value* user);

  /// Lane 0 of a value that is not varying.
  llvm::Value* scalar(llvm::Value* value) const;
  llvm::Value* vector(llvm::Value* value);
  /// The scalar if the value is uniform, else the vector.
  llvm::Value* scalar_or_vector(llvm::Value* value);
  /// An i1 as a mask, with any bits for inactive lanes.
  llvm::Value* mask(llvm::Value* value);
  /// Whether an i1 is at hand as a vector. Such vectors are dear to keep, so they last only for their block.
  bool has_flags(const llvm::Value* value) const { return flags_.contains(value); }
  void forget_flags() { flags_.clear(); }

  /// One lane of a value that has a Layout, from scalars alone.
  llvm::Value* lane(llvm::Value* value, llvm::Value* index);
  /// The vector of a value that has a Layout, computed here so that other paths need not.
  llvm::Value* recompute(llvm::Value* value);

  /// The same operation on other operands, which may be vectors.
  llvm::Value* apply(llvm::Instruction& operation, llvm::ArrayRef<llvm::Value*> operands);

 private:
  using Memo = llvm::SmallDenseMap<llvm::Value*, llvm::Value*, 16>;
  llvm::Value* rebuild(llvm::Value* value, llvm::function_ref<llvm::Value*(llvm::Value*)> leaf, Memo& memo);
  llvm::Value* offset_of_lane(const Shape& shape, llvm::Type* type, llvm::Value* index);

  GangBuilder& builder_;
  const Divergence& divergence_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> stored_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> flags_;
};

/// An instruction's operands, without the callee of a call.
llvm::User::op_range inputs(llvm::Instruction& instruction);

}  // namespace lockstep::simd
