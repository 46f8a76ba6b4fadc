// What a load or a store is for, as far as the code around it shows.
#pragma once

#include <optional>

#include "tools/check/code/flow.h"

namespace lockstep::check {

/// These are atomic, ordered, `volatile` or past the cache, and so can carry a signal between threads.
bool is_strong_read(const ptx::Instruction& instruction);
bool is_strong_write(const ptx::Instruction& instruction);
bool compares_and_swaps(const ptx::Instruction& instruction);
/// Its strength comes only from `.cg` or `.cv`, to which CUDA's memory model gives none.
bool only_bypasses_cache(const ptx::Instruction& instruction);
/// It is no access of the program's: see toolchain/plugin/restrict_marks.cpp.
bool is_kept_value(const ptx::Instruction& instruction);

/// A strong load that looks at a flag or a bound, which other threads are meant to change meanwhile.
bool reads_signal(const Flow& flow, Position load);

/// A load whose value a compare-and-swap goes on to confirm, or that decides whether one is tried.
bool is_guess(const Flow& flow, Position load);

/// A store of what was worked out from a load of the same place.
struct Update {
  Position load;
  /// What would do it in one step: "atomicAdd".
  const char* atomic;
};
std::optional<Update> update_by(const Flow& flow, Position store);

}  // namespace lockstep::check
