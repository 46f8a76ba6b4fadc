// What an observed kernel tells its observer. Kernels are compiled with events only when there is one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "abi/annotations.h"
#include "abi/block.h"

namespace lockstep::abi {

enum class Observation {
  None,
  /// The observer carries out loads and stores itself, so that a bad one does no harm, and registers know which of
  /// their bits are undefined.
  Check,
  /// A checker's second version of a kernel, which only has to show that a launch is clean: see abi/screen.h.
  Screen,
  /// The observer is only told, and may have repeats counted instead: see abi/tallies.h.
  Profile,
  /// There are no events, but full debug information. It needs the single schedule.
  Debug,
  /// A profile's events with no tallies, which compile sooner.
  Trace,
};

/// Each says what Event::address holds.
enum class EventKind : uint32_t {
  Load,            ///< A generic address.
  Store,           ///< Likewise.
  Atomic,          ///< Likewise. A checker replaces it by the address to use.
  Exchange,        ///< An atomic that stores its operand.
  CompareAndSwap,  ///< An atomic that may do so.
  Branch,          ///< Its condition.

  // Only for a profiler.
  Stretch,  ///< Nothing. The instructions from here to the next label or jump will run.

  // Only for a checker.
  Fence,          ///< Nothing.
  Barrier,        ///< Whether all threads must be at this same one.
  WarpOperation,  ///< Its members. The value is what a shuffle gets from an absent lane.
  Use,            ///< A value that must be defined.
  Aligned,        ///< An address that must be a multiple of the value.
  LocalArray,     ///< Its address, to be replaced by one that identifies it. The value is its size.
  Declare,        ///< Such an address, whose array becomes undefined.
  Undefined,      ///< Nothing. The value is that of a variable with no initialiser.
  Malloc,         ///< The heap's pointer, to be replaced by the program's. The value is the size.
  Free,           ///< The program's pointer, to be replaced by the heap's.
  CommitCopies,   ///< Nothing. The thread's asynchronous stores since the last of these are a group.
  AwaitCopies,    ///< How many of its groups may remain.
  AttachCopies,   ///< The barrier whose phase now waits for its asynchronous stores.
  CopiesLanded,   ///< A barrier whose phase has ended, or 0.
  Expire,         ///< The address of a local array whose scope ends.
  Subscript,      ///< An index that is outside its array. The value is that array's length.
  Fetch,          ///< As for Note::Fetch. The value is the abi::Texture's address, to be replaced by zero.

  /// Only for a profiler. The kilohertz of the clock that is being read, or 0 for the global timer. The observer
  /// replaces it by the reading, or by 0 for the real one.
  ReadClock = 64,

  /// For both. EventType::bytes holds an abi::Async, which says what the address and the value are.
  Async,
};

/// What is the same for all lanes and known at compile time. It travels as one integer.
struct EventType {
  EventKind kind : 8;
  uint32_t bytes : 8 = 0;
  Strength strength : 2 = Strength::Weak;
  uint32_t acquires : 1 = 0;
  uint32_t releases : 1 = 0;
  /// The abi::Space that the instruction names.
  uint32_t space : 3 = 0;
  /// It is in a loop that waits for other threads.
  uint32_t waiting : 1 = 0;
  /// That loop has no counter or clock to end it.
  uint32_t endless : 1 = 0;
  /// The kernel has filled in the rows for undefined bits and their origin.
  uint32_t tainted : 1 = 0;
  /// It is only reported if there are suspects.
  uint32_t only_suspects : 1 = 0;
  /// A store that is not complete until it has been waited for.
  uint32_t asynchronous : 1 = 0;
  /// A load through a cache that does not see the kernel's own stores.
  uint32_t read_only : 1 = 0;
  /// It has tallies.
  uint32_t tallied : 1 = 0;
  uint32_t spare : 2 = 0;
};

/// Where an undefined value came from, in the checker's own numbering. Of two, the larger is kept.
using Origin = uint32_t;
/// Set in an Origin once the value has been through arithmetic, and so cannot be padding.
inline constexpr Origin kComputed = 1;
inline constexpr unsigned kOriginBits = 12;

struct Tally;

/// One instruction of one warp.
struct Event {
  using Row = std::array<uint32_t, kWarpSize>;
  static constexpr unsigned kMaxWords = 8;
  // Indices of rows: the words of the value, their undefined bits, the value's origin, and a suspect's.
  static constexpr unsigned kValue = 0, kUndefined = kMaxWords, kOrigin = 2 * kMaxWords, kSuspectOrigin = kOrigin + 1;

  /// The instruction's line in the PTX.
  uint32_t site;
  EventType type;
  uint32_t warp;
  uint32_t lanes;
  /// The lanes whose address is undefined.
  uint32_t suspects;
  /// Only if it is tallied. A key of 0 stands for no other event.
  Tally* tally;
  uint64_t key;
  alignas(64) std::array<uint64_t, kWarpSize> address;
  std::array<Row, kSuspectOrigin + 1> rows;
};

/// Watches one after another of a launch's blocks.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  /// The context holds a new block's index.
  virtual void start() = 0;
  /// Around each time that the block runs. A fault skips `pause`.
  virtual void resume() {}
  virtual void pause() {}
  /// Its last thread has exited. It comes before that `pause`.
  virtual void exited() {}

  /// The kernel has filled in `event`.
  virtual void observe() = 0;

  /// These lanes go on from a warp operation. It named `missing` as well, which can never come.
  virtual void warp_met(uint32_t /*warp*/, Stop, uint32_t /*lanes*/, uint32_t /*missing*/) {}
  /// These lanes count at a barrier, but do not wait.
  virtual void arrived(uint32_t /*barrier*/, uint32_t /*warp*/, uint32_t /*lanes*/) {}
  /// Each warp's lanes that go on from a barrier, and whether those are all that have not exited.
  virtual void released(uint32_t /*barrier*/, std::span<const uint32_t> /*lanes*/, bool /*whole_block*/) {}
  /// Each warp's lanes that wait at barriers, none of which can complete.
  virtual void stuck(std::span<const uint32_t> /*lanes*/) {}

  Event event{};
  /// For BlockContext::tallies.
  std::byte* tallies = nullptr;
  /// See BlockContext::windows.
  const Range* windows = nullptr;
};

class LaunchScreen;

class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;

  /// Called on each thread that takes part. The context outlives the result.
  virtual std::unique_ptr<BlockObserver> watch(const BlockContext& context, const KernelTraits& traits) = 0;

  /// Whether blocks may run on several threads at once.
  virtual bool is_parallel() const = 0;

  /// The blocks that it must see, by their rising numbers along x, then y, then z. The others run with no events, but
  /// for a few of their neighbours. Nothing stands for all.
  virtual std::optional<std::span<const uint64_t>> sample() const { return std::nullopt; }

  /// Asked again and again while every block that has started waits. True ends the launch.
  virtual bool is_deadlocked() { return false; }

  /// What to try first, if anything. If that clears the launch, no block is watched.
  virtual LaunchScreen* screen() { return nullptr; }
};

/// void (BlockObserver*)
inline constexpr const char* kObserveSymbol = "lockstep_observe";

}  // namespace lockstep::abi
