#pragma once

#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {

/// Where each lane of a gang makes one access.
class Address {
 public:
  Address(Widener& widener, llvm::Instruction& instruction);

  llvm::Value* value() const { return value_; }
  abi::Space space() const { return access_.space(); }
  /// No other core can touch it.
  bool is_private() const { return abi::uses_offsets(space()) && space() != abi::Space::Param; }
  /// Another core may race with it, so a lane's bytes must move in one piece. LLVM splits other accesses at will.
  bool is_volatile() const { return instruction_.isVolatile() && !is_private(); }
  bool is_uniform() const { return widener_.values.shape(value_).is_uniform(); }

  /// See Indexed::from_data.
  bool is_from_data() const;

  /// The host's pointer for one lane's value of the address.
  llvm::Value* to_pointer(llvm::Value* address) const;

  /// The lanes' layout in bytes, if it has few enough groups to be of use.
  const std::optional<Layout>& layout() const { return layout_; }
  /// Emits the test that the layout holds.
  llvm::Value* layout_holds() const;
  /// A lane's pointer, given that the layout holds. Lanes of one group share their base.
  llvm::Value* lane_pointer(unsigned lane, int64_t displacement = 0);

  /// The address as `base + index * scale`, with a signed 32-bit index where there is one.
  struct Indexed {
    llvm::Value* base;
    llvm::Value* index;
    int64_t scale;
    /// The index comes straight from memory, so neighbouring lanes have no reason to be neighbours.
    bool from_data;
    /// The base is not the host's pointer yet, since the index could lead anywhere.
    bool is_untranslated = false;
    /// If not null, the index is this vector plus the scalar `shift`, and so may change less often.
    llvm::Value* unshifted = nullptr;
    llvm::Value* shift = nullptr;
  };
  Indexed indexed() const;
  llvm::Value* pointer(const Indexed& indexed, llvm::Value* index) const;
  /// The index that lane 0 would have, were each lane's `step` more than the one before.
  llvm::Value* first_index(const Indexed& indexed, int64_t step) const;
  /// Emits the test that active lane `l` has that index plus `l * step`.
  llvm::Value* steps_by(const Indexed& indexed, int64_t step) const;

  /// The same, after a cheaper test of the gang's two ends, for where it seldom holds. It fails more often.
  llvm::Value* seldom_steps_by(const Indexed& indexed, int64_t step) const;

  /// Loops over the active lanes, with no use of the layout.
  void for_each(llvm::function_ref<void(llvm::Value* lane, llvm::Value* pointer)> body,
                GangBuilder::Order order = GangBuilder::Order::Ascending) const;

  llvm::Value* load(llvm::Type* type, llvm::Value* pointer) const;
  void store(llvm::Value* value, llvm::Value* pointer) const;
  /// Leaves the lanes whose flag is false as they are. An active lane shows that the memory around it can be read.
  void store_masked(llvm::Value* vector, llvm::Value* pointer, llvm::Value* flags, bool has_active_lane) const;
  llvm::Instruction* tag(llvm::Instruction* access) const { return widener_.builder.in_space(access, space()); }
  /// Records for the user that the access goes lane by lane.
  void note(std::string_view kind) const;

 private:
  llvm::Value* first_of(llvm::Value* indices, int64_t step) const;

  Widener& widener_;
  llvm::Instruction& instruction_;
  Access access_;
  llvm::Value* value_;
  std::optional<Layout> layout_;
  /// The group bases made so far, and the block that they are good for.
  llvm::SmallDenseMap<std::pair<llvm::BasicBlock*, unsigned>, llvm::Value*, 4> bases_;
};

/// Loads an element per lane from the address plus a displacement.
llvm::Value* load_lanes(Widener& widener, Address& address, llvm::Type* element, int64_t displacement);

}  // namespace lockstep::simd
