// Loads, stores and atomics that cannot race: the input is never written, and each store has its own part of the
// output, in which each thread has its own elements.
#pragma once

#include "generator/kernels/scope.h"

namespace lockstep::generator {

/// The size of each function's local array `%frame`.
inline constexpr uint32_t kFrameBytes = 32;

/// The size of what a Pointer points to, such as the thread's part of the output at `%scratch`.
inline constexpr uint32_t kPointeeBytes = 16;

/// A Word read from any memory.
Node load(const Scope& scope, Level level);

Node load_from_slots(const Scope& scope);
Node load_from_private_memory(const Scope& scope);

Node store_to_output(const Scope& scope);
Node store_to_private_memory(const Scope& scope);

/// Writes or updates a slot, as the phase allows. Not for a phase that only reads.
Node store_to_slots(const Scope& scope);

/// Stores the register in a new part of the output.
Node store_variable(const Scope& scope, const std::string& name, uint32_t bytes);

Node atomic(const Scope& scope);

/// An atomic operation with its type, whose result does not depend on the order of the threads.
std::string commutative_operation(Random& random);

Node pointer(const Scope& scope);

}  // namespace lockstep::generator
