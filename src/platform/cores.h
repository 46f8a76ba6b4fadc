#pragma once

namespace lockstep {

/// How many threads run blocks: LOCKSTEP_THREADS, else what the affinity mask and the container's quota allow.
/// Throws an Error if the variable is not a positive number.
unsigned worker_count();

}  // namespace lockstep
