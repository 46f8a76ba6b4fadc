#pragma once

#include "abi/block.h"

namespace llvm {
class DominatorTree;
class Function;
class Loop;
}  // namespace llvm

namespace lockstep::simd {

/// What a kernel's loops wait for. Those that only poll the block's shared memory need no further block to start.
enum class Waits { Never, WithinCluster, ForAnything };

/// Puts a Primitive::Yield on the back edge of each loop that reads what other threads write, or a clock. It is a
/// Stop::Poll where such a value has a say in when the loop ends, in registers or through memory, unless that is proven
/// lock-free; else a Stop::MayPoll if asked for. Needs canonical loops, and keeps them so.
Waits yield_in_waiting_loops(llvm::Function& kernel, bool mark_doubtful);

/// For how long a loop waits for other threads: not at all, until a counter or a clock ends it, or for ever.
enum class Patience { None, Limited, Endless };
Patience patience_of(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

/// It waits for others, or for a clock.
bool polls(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

/// Puts a Primitive::Yield on the back edge of a canonical loop.
void insert_yield(const llvm::Loop& loop, abi::Stop stop);

}  // namespace lockstep::simd
