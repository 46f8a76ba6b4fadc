// What one thread's IR may call. Each schedule gives these their own implementation.
#pragma once

#include <cstdint>

namespace lockstep::abi {

enum class Primitive {
  // Where the thread is. These never change while it runs. `axis` is a constant from 0 to 2.
  ThreadIndex,         ///< i32 (i32 axis)
  BlockIndex,          ///< i32 (i32 axis)
  BlockSize,           ///< i32 (i32 axis)
  GridSize,            ///< i32 (i32 axis)
  LaneId,              ///< i32 ()
  WarpId,              ///< i32 ()
  DynamicSharedBytes,  ///< i32 ()
  DataBase,            ///< i64 (): the generic address of the module's global and constant variables.
  SharedBase,          ///< i64 (): the generic address of shared offset 0.
  LocalBase,           ///< i64 (): the generic address of this thread's local offset 0.
  ParamBase,           ///< i64 (): the generic address of the kernel's arguments.
  LocalBytes,          ///< i32 (): the size of this thread's local memory.
  StackLimit,          ///< i32 (): the size that a thread's stack would have on a GPU.

  // Across a warp. All but ActiveMask wait for the lanes in `members` that have not exited.
  ActiveMask,  ///< i32 ()
  SyncWarp,    ///< void (i32 members)
  Shuffle,     ///< i32 (i32 members, i32 value, i32 source lane from 0 to 31): 0 from a lane that is not there.
  Ballot,      ///< i32 (i32 members, i1 predicate)
  Match,       ///< i32 (i32 members, i64 value): the members that hold the same value.
  Reduce,      ///< i32 (i32 members, i32 value, i32 constant Reduction)

  // A warp's matrix product: see abi/matrix.h. All its lanes are here together, and nothing makes them stop from the
  // first PutFragment to the last GetFragment.
  PutFragment,    ///< void (i32 constant row, i32 word)
  MultiplyTiles,  ///< void (i64 constant Product)
  GetFragment,    ///< i32 (i32 constant row)

  // Across a block. `threads` is the constant 0 where the whole block takes part. See also abi/named_barriers.h.
  Barrier,        ///< i32 (i32 id, i32 threads, i1 predicate): how many threads' predicates were true.
  BarrierArrive,  ///< void (i32 id, i32 threads)

  // Atomics that `atomicrmw` cannot express. T is i16, i32 or i64. Both are sequentially consistent.
  AtomicCas,     ///< T (ptr address, T expected, T desired): the old value.
  AtomicUpdate,  ///< T (ptr address, T operand, ptr f): stores f(old, operand) and returns old. f is pure.

  ReserveLocal,  ///< void (i32 end): the thread is about to use its local memory up to that offset.
  Sleep,         ///< void (): the thread is waiting for another.
  Exit,          ///< void (): ends the thread. Followed by `unreachable`.
  CallService,   ///< i64 (i32 constant Service, i64 x kServiceArguments): once per thread, lanes ascending.

  /// i64 (i32 constant abi::Note, i64, i64): the first operand. None is left after the pass `instrument`.
  Note,

  // Made by that pass for observers: see abi/events.h. An event's words are put just before it, and got just after.
  Observe,  ///< i64 (i32 constant site, i32 constant EventType, i64 address, i32 suspect's origin): the address then.
  PutWord,  ///< void (i32 constant row, i32 word)
  GetWord,  ///< i32 (i32 constant row, i64 the event's result)

  // Likewise for a screen: see abi/screen.h.
  Screen,  ///< void (i64 constant ScreenEvent, i64 address)
  Doubt,   ///< void (i64 constant ScreenEvent, i1 condition): tells the event only if that holds.

  // Made by the passes of compiler/simd/guard.
  Guard,  ///< void (i32 value, i32 bound, i32 constant Violation, i32 constant bias): faults unless the value is below
          ///< the bound, which is the same for the whole block. The fault's detail is the value less the bias.
  Reach,  ///< void (i64 address): faults unless the device can reach it.
  PresentBlocks,  ///< i32 (): BlockContext::present_blocks. It holds until the thread next stops.
  ClusterBase,    ///< i64 (): BlockContext::cluster_window.

  // Made by the schedules, never by lift. A gang is the threads that share one vector.
  GangLane,    ///< i32 ()
  GangColumn,  ///< i32 ()
  GangRow,     ///< i32 ()
  BlockCount,  ///< i32 (): how many blocks along x run together.
  Yield,       ///< void (i32 constant Stop): lets other gangs run.

  // Of a gang's active lanes, under the static schedule.
  CountLanes,   ///< i32 ()
  IsFirstLane,  ///< i1 ()
  OfFirstLane,  ///< T (T value), for an integer or floating-point T.
};

enum class Reduction : uint32_t { Add, MinSigned, MinUnsigned, MaxSigned, MaxUnsigned, And, Or, Xor };

inline constexpr unsigned kServiceArguments = 6;

/// Work done in the host's code. Pointers are generic addresses; unused arguments are 0.
enum class Service : uint32_t {
  Printf,       ///< (format, argument buffer) as `vprintf`.
  AssertFail,   ///< (message, file, line, function, thread x | y << 16 | z << 32, block x). Does not return.
  Malloc,       ///< (bytes)
  Free,         ///< (pointer)
  Clock,        ///< (kilohertz, an observer's answer): that answer, or if 0 the cycles of a clock of that rate.
  GlobalTimer,  ///< (unused, an observer's answer): likewise, in nanoseconds.
  Atomic128,    ///< (address, expected or null to exchange, desired, result): each points to 16 bytes.
  /// (kernel | is a tail launch << 32, arguments, then two numbers each of the grid and the block, shared bytes):
  /// CUDA's error code.
  LaunchChild,
  ExchangeError,  ///< (thread, its last error from now on): the one before.
  Copy,           ///< (to, from, bytes, abi::BulkCopy)
  TensorCopy,     ///< (map, tile, then abi::TensorCopy in pairs of words): how many bytes the tile has.
  OutgrowStack,   ///< (ptx::RecursiveFrames::Frame::number): a GPU would have no room for this call's frame.
  Trap,           ///< (FaultKind). Does not return.
};

enum class FaultKind : uint32_t {
  IllegalAddress,
  MisalignedAddress,
  IllegalInstruction,
  InvalidCallTarget,
  HostCallTarget,
  StackOverflow,
  Assert,
  Trap,
  Deadlock,
};

}  // namespace lockstep::abi
