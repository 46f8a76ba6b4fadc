// Gives screened launches' marks the form in which the rest of the checker knows accesses.
#pragma once

#include <functional>

#include "tools/check/state.h"

namespace lockstep::check {

/// Calls `meet(record, offset)` for the marks that conflict with an access by the actor, and that it does not follow. A
/// record tells no block and no thread.
void for_each_marked_conflict(State& state, const Actor& actor, const Object& object, uint64_t offset, uint64_t bytes,
                              bool writes, const std::function<void(Record, uint64_t)>& meet);

/// Adds all of the page's marks to its words' histories.
void move_to_histories(State& state, const Page& page, Epoch horizon);

}  // namespace lockstep::check
