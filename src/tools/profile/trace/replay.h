// Runs a block's trace as a multiprocessor would if nothing else were there, to find what its warps wait for and what
// L1 lets through.
//
// Within a region that no jump, barrier or routine cuts, the compiler starts each instruction as soon as it can. So a
// warp issues one after another, and waits only for a result that is late even so.
#pragma once

#include <map>

#include "tools/profile/trace/block_trace.h"
#include "tools/profile/trace/touched_lines.h"

namespace lockstep::profile {

/// What the launch's other blocks leave to one.
struct Surroundings {
  const gpu::Speeds& speeds;
  /// Of L1, in all and for this block.
  double l1_bytes, own_l1_bytes;
  /// Other blocks have run on its multiprocessor before.
  bool is_warm;
  /// The share of local memory that L1 has no room for.
  double local_misses;
};

/// What is counted of each step. See gpu::Demand and gpu::Traffic.
enum Tally {
  kWaits,
  kSharedPasses,
  kIdealSharedPasses,
  kGlobalPasses,
  kIdealGlobalPasses,
  kConstantAddresses,
  kTrips,
  kReadLines,
  kReadSectors,
  /// Those that the block had read before.
  kRereadSectors,
  kWrittenLines,
  kWrittenSectors,
  kPartialSectors,
  kAtomicLines,
  kAtomicTurns,
  kSectors,
  kIdealSectors,
  /// The lines of which it was the first to touch some word.
  kNewLines,
  kTallies,
};

/// Of the visits that the trace kept.
struct Replay {
  struct StepCounts {
    std::array<double, kTallies> tallies{};
    /// The last that it touched.
    uint16_t buffer = 0;
  };
  /// The cycles that all warps spent in a phase, and the part of the block's own time that those stand for.
  struct PhaseCycles {
    double warps = 0, block = 0;
  };

  std::vector<StepCounts> steps;
  std::vector<PhaseCycles> phases;
  TouchedLines lines;
  /// For each step and sector, by its address, the turns that atomics took there.
  std::map<std::pair<uint32_t, uint64_t>, uint32_t> atomic_turns;
};

Replay replay(const MachineCode& code, const BlockTrace& trace, const Surroundings& surroundings);

}  // namespace lockstep::profile
