#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "platform/cpu.h"

namespace lockstep::simd {

/// Each can be switched off without changing any result, to find which one is at fault.
enum class Optimization {
  Patterns,
  Layouts,
  RunTimeTests,
  ScalarCompares,
  Transposes,
  NearGathers,
  NarrowOffsets,
  SplitChoices,
  PeelCalls,
  UniformBarriers,
  GangWidth,
  MergeBlocks,
  InterleaveLocals,
  InterleaveLoops,
  CombineAtomics,
  ShareSlots,
  SplitRegions,
  Prefetch,
  SkipRare,
  RegisterTiles,
  DeferAtomics,
  SwapAxes,
  CpuFlush,
  MergeLoads,
  KeepSums,
  LoneLanes,
  StreamStores,
  Butterflies,
};

/// As LOCKSTEP_DISABLE spells them, in the order of the enumeration.
inline constexpr auto kOptimizationNames = std::to_array<std::string_view>(
    {"patterns",          "layouts",          "run-time-tests",  "scalar-compares",  "transposes",    "near-gathers",
     "narrow-offsets",    "split-choices",    "peel-calls",      "uniform-barriers", "gang-width",    "merge-blocks",
     "interleave-locals", "interleave-loops", "combine-atomics", "share-slots",      "split-regions", "prefetch",
     "skip-rare",         "register-tiles",   "defer-atomics",   "swap-axes",        "cpu-flush",     "merge-loads",
     "keep-sums",         "lone-lanes",       "stream-stores",   "butterflies"});

struct Options {
  VectorUnit unit;
  std::bitset<kOptimizationNames.size()> disabled;
  /// The shared offsets below this are readable in every launch.
  unsigned static_shared_bytes = 0;

  bool enabled(Optimization optimization) const { return !disabled[static_cast<size_t>(optimization)]; }
};

}  // namespace lockstep::simd
