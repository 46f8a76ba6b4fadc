// Random expressions. Each has the same value in the threads of `level`, and at most `depth` nested operations.
#pragma once

#include "generator/kernels/scope.h"

namespace lockstep::generator {

/// A Word, Wide, Real or Flag.
Node expression(const Scope& scope, Kind kind, Level level, int depth);

inline Node word(const Scope& scope, Level level = Level::Thread, int depth = 2) {
  return expression(scope, Kind::Word, level, depth);
}

inline Node flag(const Scope& scope, Level level = Level::Thread) { return expression(scope, Kind::Flag, level, 1); }

/// A fixed Word with that value: an immediate, or a parameter that the compiler cannot see through.
Node number(const Scope& scope, uint32_t value);

/// An Index made of the thread's position, loop counters and numbers.
Bounded index(const Scope& scope, Level level, int depth);

/// An Index below `count`.
Bounded index_below(const Scope& scope, Level level, uint32_t count);

Bounded distinct_index(const Scope& scope);

/// How widely a new condition or value agrees.
Level random_level(const Scope& scope);

/// One of the registers that hold any Word.
std::string variable(const Scope& scope);

}  // namespace lockstep::generator
