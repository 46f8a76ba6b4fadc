// What a kernel reads from clock(), clock64() and %globaltimer, on the GPU's time line.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <unordered_map>

#include "cuda/observer/device_observer.h"
#include "gpu/model.h"

namespace lockstep::profile {

/// A kernel's code, cut at the start of each stretch and at each reading of a clock.
struct ClockedCode {
  struct Piece {
    uint32_t instructions = 0;
    bool has_barrier = false;
  };

  /// Null unless it reads a clock.
  static std::unique_ptr<ClockedCode> of(const ptx::Program& program, const ptx::KernelInterface& kernel);

  /// By the site of the event at which they start.
  std::unordered_map<uint32_t, Piece> from_stretch, from_reading;
};

/// Of one launch. Each warp's clock starts at the launch's start.
struct KernelClocks {
  const ClockedCode& code;
  const gpu::Model& model;
  /// Since the start of the time line, and what the global timer read then.
  std::chrono::nanoseconds start, epoch;

  /// In cycles from its start: the latest reading, and the longest that a warp waited for nothing but the clock.
  std::atomic<uint64_t> latest = 0, longest_wait = 0;

  double seconds(uint64_t cycles) const { return cycles / (1e3 * model.attribute("ClockRate")); }
};

/// Sees every block, answers its readings, and passes all other events on.
std::unique_ptr<abi::LaunchObserver> with_clocks(std::unique_ptr<abi::LaunchObserver> observer, KernelClocks& clocks);

}  // namespace lockstep::profile
