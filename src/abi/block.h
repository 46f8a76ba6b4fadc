// What compiled kernels and the code that runs them share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "abi/dim3.h"
#include "abi/schedule.h"
#include "abi/zones.h"

namespace lockstep::abi {

struct Event;
class BlockObserver;
class NamedBarriers;
struct Cluster;

/// What a kernel is compiled for, beyond its PTX.
struct Variant {
  /// An extent of 0 is only known at launch.
  Dim3 block;
  /// The grid has fewer than 2^kSmallGridBits threads along x, so their indices cannot overflow.
  bool small_grid = true;
  /// The grid has enough blocks along x to fill a vector.
  bool wide_grid = true;
  /// Inactive lanes must not load, as some memory lacks kReadablePadding.
  bool exact_loads = false;
  uint32_t stack_bytes = 0;
  Translation translation = Translation::Fold;
  /// The launch has passed KernelTraits::argument_alignments.
  bool aligned_arguments = true;
  /// In blocks, if the launch has clusters.
  std::optional<Dim3> cluster = std::nullopt;

  auto operator<=>(const Variant&) const = default;
};

inline constexpr unsigned kSmallGridBits = 28;

/// What a kernel takes for granted of the first 8-byte words of its arguments.
struct ArgumentAlignments {
  static constexpr unsigned kWords = 64;

  /// A bit for each that is a multiple of 2, of 4, of 8 and of 16.
  std::array<uint64_t, 4> words{};
};

/// What it takes to run a compiled kernel.
struct KernelTraits {
  Schedule schedule = Schedule::Static;
  /// The size of BlockContext::frames.
  uint32_t frame_bytes = 0;
  uint32_t local_bytes_per_thread = 0;
  uint32_t local_bytes_per_block = 0;
  /// One call runs up to `max_blocks` neighbours along x, from a multiple of `block_step`.
  uint32_t max_blocks = 1;
  uint32_t block_step = 1;
  /// It may wait for another block, or for the host.
  bool may_wait = false;
  /// It must run with the CPU set to flush subnormal numbers.
  bool flushes = false;
  /// A bound on the instructions that one thread runs, or 0 if there is none.
  uint32_t max_instructions = 0;
  ArgumentAlignments argument_alignments;
  /// It makes a generic address of its arguments.
  bool addresses_arguments = false;
  /// The size of BlockContext::tallies.
  uint32_t tally_bytes = 0;
};

struct BlockContext {
  std::byte* data;
  std::byte* shared;
  std::byte* local;
  /// What the threads keep while they are not running.
  std::byte* frames;
  std::array<uint32_t, 3> block_index;
  std::array<uint32_t, 3> block_size;
  std::array<uint32_t, 3> grid_size;
  uint32_t dynamic_shared_bytes;
  uint32_t block_count;

  // The static schedule's own.
  uint32_t resumed;
  uint32_t barrier_votes;
  uint32_t barrier_result;

  // Null unless the kernel is observed.
  BlockObserver* observer;
  Event* event;
  /// See abi/tallies.h.
  std::byte* tallies;
  /// Under Observation::Screen, the addresses that each access may use without telling.
  const Range* windows;

  /// Under Translation::Ask, the last answer for each access. Where there are more accesses, they share.
  static constexpr size_t kRanges = 16;
  std::array<Range, kRanges> reachable;

  /// Null unless the launch has clusters: see abi/cluster.h.
  const Cluster* cluster;
  /// Its window, or else the block's own shared memory.
  std::byte* cluster_window;
  uint32_t cluster_rank;
  /// A bit for each of the cluster's blocks that has not exited.
  uint32_t present_blocks;
  /// Under the static schedule: see abi/named_barriers.h.
  NamedBarriers* named_barriers;
};

/// Why threads stopped running.
enum class Stop : uint32_t {
  Jump,     ///< Only so that lanes further behind run first.
  Poll,     ///< They found that what they wait for has not happened.
  MayPoll,  ///< They went round a loop that reads what others write, but does not seem to wait.
  Exit,
  Barrier,
  BarrierArrive,
  SyncWarp,
  Shuffle,
  Ballot,
  Match,
  Reduce,
};

/// A warp under the dynamic or the single schedule. Positions in the code rise in the order that reconverges lanes.
struct Warp {
  uint32_t index;
  /// The lanes that run, all from `position`.
  uint32_t mask;
  uint32_t position;
  /// The lowest position of a lane that could run instead.
  uint32_t limit;

  /// On return the lanes in `diverted` are at `diverted_position`, and the others at `position`.
  Stop stop;
  uint32_t diverted;
  uint32_t diverted_position;

  // The operands and the result of a barrier or a warp operation, per lane.
  alignas(64) std::array<uint32_t, kWarpSize> key;  ///< The members, or the barrier's id.
  std::array<uint32_t, kWarpSize> detail;           ///< The source lane, the Reduction, or the barrier's threads.
  std::array<uint64_t, kWarpSize> value;
  std::array<uint32_t, kWarpSize> result;
};

/// A thread under the single schedule.
struct Thread {
  const BlockContext* block;
  const std::byte* arguments;
  std::byte* local;
  std::array<uint32_t, 3> index;
  uint32_t lane;
  uint32_t warp;
  /// Where the positions of the function that it is in start, for this call.
  uint32_t first_position = 0;
};

/// Static: runs the block and returns 1, or returns 0 while it waits. Dynamic: runs the lanes of `warp` to their next
/// stop. Single: runs the current thread to its end.
using KernelEntry = uint32_t (*)(BlockContext* block, const std::byte* arguments, Warp* warp);

inline constexpr const char* kEntrySymbol = "lockstep_kernel";

// The host functions that kernels call.
/// uint64_t (Service, uint64_t x kServiceArguments)
inline constexpr const char* kServiceSymbol = "lockstep_service";
/// void (Violation, uint32_t detail), which does not return.
inline constexpr const char* kViolateSymbol = "lockstep_violate";
/// Range (uint64_t address): see Translation::Ask. It faults if the device cannot reach the address.
inline constexpr const char* kReachSymbol = "lockstep_reach";
/// std::byte* (const Thread*, uint64_t address, Violation): makes all the tests of an access, and gives its place.
inline constexpr const char* kLocateSymbol = "lockstep_locate";
/// const Thread* (), which also checks the thread's stack.
inline constexpr const char* kThreadSymbol = "lockstep_thread";
/// uint32_t (Stop, uint32_t position, uint32_t key, uint64_t value, uint32_t detail): suspends the thread. Returns the
/// operation's result, or after a Jump the lanes that run with it.
inline constexpr const char* kStopSymbol = "lockstep_stop";

}  // namespace lockstep::abi
