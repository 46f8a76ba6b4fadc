#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "abi/schedule.h"

namespace lockstep::jit {

/// A kind of CPU that kernels are compiled for.
enum class Isa { Avx512, Avx2, Baseline, Neon };

/// As LOCKSTEP_ISA spells it: avx512, avx2, x86-64 or neon.
std::string_view name_of(Isa isa);

/// The width of its vectors.
unsigned vector_bits(Isa isa);

/// The kinds that this CPU can run, widest first.
std::vector<Isa> host_isas();

/// The user's choices about how kernels are compiled.
struct Settings {
  abi::Schedule schedule = abi::Schedule::Static;  ///< LOCKSTEP_SCHEDULE
  Isa isa = host_isas().front();                   ///< LOCKSTEP_ISA
  std::set<std::string> disabled;                  ///< LOCKSTEP_DISABLE: optimisations to leave out.
  std::set<std::string> dumps;                     ///< LOCKSTEP_DUMP: stages after which to print the IR.
  bool explain = false;                            ///< LOCKSTEP_EXPLAIN: say how each kernel runs.
  bool use_cache = true;

  /// Throws an Error that names a variable with a bad value.
  static Settings from_environment();
};

}  // namespace lockstep::jit
