#pragma once

#include "abi/mbarrier.h"
#include "compiler/lift/effects.h"

namespace lockstep::lift {

/// Adds to the barrier's counts, ends its phase if nothing is then pending, and returns its state before.
Value change_barrier(Address barrier, Value change);

}  // namespace lockstep::lift
