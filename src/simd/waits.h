#pragma once

#include "abi/block.h"

namespace llvm {
class Function;
class Loop;
}  // namespace llvm

namespace lockstep::simd {

/// Puts a Primitive::Yield on the back edge of each loop that reads what other threads write: Stop::Poll where such a
/// value decides whether the loop ends, else Stop::MayPoll if asked for. Needs canonical loops, and keeps them so.
/// Returns whether any loop polls.
bool yield_in_waiting_loops(llvm::Function& kernel, bool mark_doubtful);

/// Puts a Primitive::Yield on the back edge of a canonical loop.
void insert_yield(const llvm::Loop& loop, abi::Stop stop);

}  // namespace lockstep::simd
