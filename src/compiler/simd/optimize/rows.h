#pragma once

#include "compiler/simd/analysis/divergence.h"

namespace llvm {
class LoadInst;
}

namespace lockstep::simd {

/// How much of each lane's row is loaded at once.
inline constexpr unsigned kRowTileBytes = 64;

/// A load by which each thread walks along a row of its own, one element on each trip of the loop around it.
struct RowWalk {
  /// The i32 number of the trip.
  llvm::Value* trip;
  /// An i1: the thread's address does move so, and its own stores in the loop do not change what it has yet to load.
  llvm::Value* is_safe;
  /// An i1: it may make enough trips to repay a tile.
  llvm::Value* is_long;
  bool descends;
  /// After this many lanes, in whole registers, the rows probably repeat.
  unsigned rows;
  /// Where an enclosing loop walks the same row again and again and changes no memory, a value that stands for the
  /// start of that loop. Otherwise a constant.
  llvm::Value* repeats_from;
};

/// Marks such loads, so that widening reads ahead for several trips at once. The loop must be counted and have only
/// plain accesses (see footprints.h), so that what other threads write meanwhile is a race. The load must run on every
/// trip, and the bytes beyond the row must be readable. Returns whether it added values to the kernel.
bool mark_row_walks(const Divergence& divergence, bool exact_loads, const Options& options);

std::optional<RowWalk> row_walk_of(llvm::LoadInst& load);
bool is_row_mark(const llvm::Value& value);
/// The RowWalk::repeats_from whose place the mark gives, or null.
llvm::Value* start_of_repeats(const llvm::Instruction& mark);

}  // namespace lockstep::simd
