#pragma once

#include <cstddef>

#include "abi/events.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {

/// The scope and the ordering that the modifiers give an access or a fence.
abi::EventType event_for(const Step& step, abi::EventKind kind);

/// Builds the access between the fences that `.release`, `.acquire` or `.acq_rel` ask for.
Values with_ordering(const Step& step, const Arm& access);

/// With `.L2::cache_hint`, checks the policy at that operand. No hint changes anything on a CPU.
void skip_cache_policy(Step& step, size_t index);

}  // namespace lockstep::lift
