#pragma once

#include "tools/check/state.h"

namespace lockstep::check {

/// Checks a region that a call of a library uses. False if the call must not touch it.
bool check_library_use(State& state, const Actor& actor, const abi::Region& region, bool writes);

}  // namespace lockstep::check
