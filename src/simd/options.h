#pragma once

#include <array>
#include <bitset>
#include <string_view>

namespace lockstep::simd {

/// Each can be switched off without changing any result, to find which one is at fault.
enum class Optimization {
  Patterns,
  Layouts,
  RunTimeTests,
  ScalarCompares,
  Transposes,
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
};

/// As LOCKSTEP_DISABLE spells them, in the order of the enumeration.
inline constexpr auto kOptimizationNames = std::to_array<std::string_view>(
    {"patterns", "layouts", "run-time-tests", "scalar-compares", "transposes", "gang-width", "merge-blocks",
     "interleave-locals", "interleave-loops", "combine-atomics", "share-slots", "split-regions", "prefetch",
     "skip-rare", "register-tiles", "defer-atomics", "swap-axes", "cpu-flush"});

/// What widening needs to know of a CPU.
struct VectorUnit {
  unsigned bits = 128;
  unsigned registers = 16;
  /// Masks have registers of their own, and apply to any element size at no cost.
  bool mask_registers = false;
  /// Masked loads and stores, gathers and per-lane shifts of 32- and 64-bit elements.
  bool gathers = false;
  /// The intrinsic that permutes a register of 32-bit elements by a register of indices, if there is one.
  const char* permute = nullptr;

  unsigned lanes(unsigned element_bits = 32) const { return bits / element_bits; }
};

struct Options {
  VectorUnit unit;
  std::bitset<kOptimizationNames.size()> disabled;
  /// The shared offsets below this are readable in every launch.
  unsigned static_shared_bytes = 0;

  bool enabled(Optimization optimization) const { return !disabled[static_cast<size_t>(optimization)]; }
};

}  // namespace lockstep::simd
