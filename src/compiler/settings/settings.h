#pragma once

#include <set>
#include <string>
#include <string_view>

#include "abi/device.h"
#include "abi/events.h"
#include "abi/schedule.h"
#include "platform/cpu.h"

namespace lockstep::jit {

/// The user's choices about how kernels are compiled.
struct Settings {
  abi::Schedule schedule = abi::Schedule::Static;  ///< LOCKSTEP_SCHEDULE
  Isa isa = host_isas().front();                   ///< LOCKSTEP_ISA
  std::set<std::string> disabled;                  ///< LOCKSTEP_DISABLE: optimisations to leave out.
  std::set<std::string> dumps;                     ///< LOCKSTEP_DUMP: passes after which to print the IR.
  bool explain = false;                            ///< LOCKSTEP_EXPLAIN: say how each kernel runs.
  abi::Observation observation = abi::Observation::None;
  abi::Device device;
  bool use_cache = true;

  /// Throws an Error that names a variable with a bad value.
  static Settings from_environment();
};

}  // namespace lockstep::jit
