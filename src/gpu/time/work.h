// What a launch asks of a GPU. The profiler counts it, and `estimate` turns it into a time. All counts are for the
// whole grid.
#pragma once

#include <cstdint>
#include <vector>

#include "abi/dim3.h"
#include "gpu/time/operation.h"

namespace lockstep::gpu {

/// Instructions of one kind, as the GPU's compiler would leave them.
struct Instructions {
  Operation operation;
  /// By warp.
  double count = 0;
  /// The same, were each block's active threads packed into as few warps as hold them.
  double packed = 0;
  /// How many whole latencies of theirs the warps wait, with nothing else of their own to do.
  double waits = 0;
};

/// Passes over the banks of shared memory or of L1.
struct Passes {
  double actual = 0;
  /// For the same bytes in their best arrangement.
  double ideal = 0;
};

/// Requests for one line of 128 bytes each, and the sectors in them.
struct Transfers {
  double lines = 0, sectors = 0;
};

/// What goes past L1 to one buffer.
struct Traffic {
  /// In LaunchWork::buffers.
  uint32_t buffer = 0;
  Transfers reads{}, writes{};
  /// A sector counts once for each turn that its lanes must take.
  Transfers atomics{};
  /// Of the written sectors, those that are not written whole.
  double partial_sectors = 0;
  /// The ideal sectors over those that the requests touch.
  double efficiency = 1;
  /// The seconds that L2 needs for those of these atomics that go to the launch's busiest place.
  double contention = 0;
  /// How many round trips the warps wait, with nothing else of their own to do.
  double waits = 0;
};

/// What a line asks for in one phase.
struct Demand {
  /// In LaunchWork::phases.
  uint32_t phase = 0;
  std::vector<Instructions> instructions{};
  Passes shared{}, global{};
  double local_passes = 0;
  /// A warp reads constant memory one address at a time.
  double constant_addresses = 0;
  std::vector<Traffic> traffic{};
};

struct LineWork {
  /// In the numbering of whoever counted.
  uint32_t line = 0;
  std::vector<Demand> demands{};
};

/// The code from one barrier, or one end of an outermost loop, to the next. A block's warps are all in the same one.
struct Phase {
  /// How many of them are at work: the time of all over that of the slowest.
  double warps = 1;
};

/// Distinct bytes, in the pieces that DRAM moves, and the lines that they lie in.
struct Footprint {
  double bytes = 0, lines = 0;
};

/// What a launch touches of one allocation.
struct BufferWork {
  /// Tells it from the others, from launch to launch.
  uint64_t id = 0;
  /// The room that this takes in L2.
  double bytes = 0;
  /// The share of those bytes that L2 holds when the launch starts.
  double cached = 0;
  Footprint read{}, written{};
  /// The share of its traffic whose addresses come from memory, and so follow no order.
  double scattered = 0;
  /// What is read or written again, after so many other bytes that L2 may have lost it.
  double bytes_read_again = 0, bytes_written_again = 0, reuse_distance = 0;
  /// It is pinned memory, and all that gets past L1 crosses the bus.
  bool on_host = false;

  /// The id of all threads' local memory.
  static constexpr uint64_t kLocalMemory = 1;
};

struct LaunchWork {
  abi::Dim3 grid, block;
  uint32_t registers_per_thread = 32;
  /// Static and dynamic together.
  uint64_t shared_bytes = 0;
  /// The time of the longest block over the mean.
  double longest_block = 1;
  /// What its reads push out of L2 that earlier work wrote, and that must now go to DRAM.
  double evicted_bytes = 0;
  std::vector<Phase> phases{};
  std::vector<LineWork> lines{};
  std::vector<BufferWork> buffers{};
  uint32_t cluster_blocks = 1;
};

}  // namespace lockstep::gpu
