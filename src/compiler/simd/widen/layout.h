#pragma once

#include <llvm/ADT/DenseMap.h>

#include <optional>

#include "compiler/simd/widen/lane_values.h"

namespace lockstep::simd {

/// How an integer that is computed from patterns alone is expected to lie across the lanes: they fall into groups, and
/// within a group they differ by constants. A 2-D block over a run-time pitch has a group per row. Unlike a Shape it
/// may fail to hold, as when a 32-bit index wraps between two lanes before it is widened, so code that uses it tests
/// it.
struct Layout {
  /// For each lane, the first lane of its group, and its distance from that lane.
  llvm::SmallVector<unsigned, 0> leaders;
  Offsets offsets;
  /// The operations that are assumed to carry their first operand's distances over to their result.
  llvm::SmallVector<llvm::Instruction*, 2> assumptions;

  struct Group {
    unsigned lowest;
    unsigned highest;
    uint64_t lanes;
  };
  /// Each group's lanes, and those with its least and greatest values.
  llvm::SmallVector<Group, 2> groups() const;
  /// That range of lanes, sorted by group, then by offset, then by number.
  llvm::SmallVector<unsigned> by_value(unsigned first, unsigned count) const;
  int64_t span(const Group& group) const { return offsets[group.highest] - offsets[group.lowest]; }
};

class Layouts {
 public:
  Layouts(const Divergence& divergence, const Options& options) : divergence_(divergence), options_(options) {}

  std::optional<Layout> of(llvm::Value* value) { return find(value, 0); }

  /// Emits the scalar test that the layout holds.
  llvm::Value* holds(const Layout& layout, GangBuilder& builder, LaneValues& values);

 private:
  std::optional<Layout> find(llvm::Value* value, unsigned depth);
  std::optional<Layout> derive(llvm::Instruction& instruction, unsigned depth);

  const Divergence& divergence_;
  const Options& options_;
  llvm::DenseMap<llvm::Value*, std::optional<Layout>> known_;
};

}  // namespace lockstep::simd
