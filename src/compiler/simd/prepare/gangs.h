#pragma once

#include <cstdint>

#include "abi/block.h"

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// How threads are dealt into gangs, the groups that share a vector. Gangs run row by row, column by column.
struct Gangs {
  abi::Variant variant;
  unsigned width = abi::kWarpSize;
  /// 0 takes threads in the order that forms warps, all in one row. Otherwise each (y, z) has a row of its own, in
  /// which a block takes up this many lanes: its size along x, padded to divide the width or be a multiple of it.
  uint32_t pitch = 0;
  /// With a pitch, up to this many neighbours along x lie side by side in the rows.
  uint32_t max_blocks = 1;
  /// With no pitch, and if not 0, a gang is a patch of the block, with this many lanes along x and the rest along y.
  uint32_t patch_width = 0;

  static Gangs warps(const abi::Variant& variant) { return {variant}; }

  bool knows_block() const { return variant.block.volume() != 0; }
  uint32_t rows() const { return pitch ? variant.block.y * variant.block.z : 1; }
  uint32_t max_columns() const;
  uint32_t max_gangs() const { return rows() * max_columns(); }
  /// The blocks that share one gang.
  uint32_t block_step() const { return pitch && pitch < width && max_blocks > 1 ? width / pitch : 1; }
  /// Runs fewer blocks side by side, which needs no change to a kernel that is already bound.
  void shorten_rows();
};

/// Rewrites the primitives that say where a thread is in terms of its gang's row and column and its lane, and makes
/// the lanes that hold no thread leave at once. Afterwards BlockIndex is that of the first block that runs.
void bind_coordinates(llvm::Function& kernel, const Gangs& gangs);

}  // namespace lockstep::simd
