// Checks copies, fills, allocations and frees as a stream comes to them.
#pragma once

#include "tools/check/api/copied_gaps.h"
#include "tools/check/state.h"

namespace lockstep::check {

void check_copy(State& state, CopiedGaps& gaps, const Actor& actor, const abi::PitchedPointer& to,
                const abi::PitchedPointer& from, const abi::Extent& extent);
void check_fill(State& state, const Actor& actor, const abi::PitchedPointer& to, const abi::Extent& extent);
/// The allocation or the free, in a stream's order, of memory that keeps its address.
void check_lending(State& state, const Actor& actor, uintptr_t start);
void check_free(State& state, const Actor& actor, uintptr_t start);

}  // namespace lockstep::check
