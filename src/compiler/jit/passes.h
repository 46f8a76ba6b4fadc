#pragma once

#include <span>
#include <string_view>

#include "abi/schedule.h"

namespace lockstep::jit {

class Compilation;

struct Pass {
  std::string_view name;
  /// A bit for each abi::Schedule that needs it.
  unsigned schedules;
  void (*run)(Compilation&);

  static constexpr unsigned bit(abi::Schedule schedule) { return 1U << static_cast<unsigned>(schedule); }
  bool is_for(abi::Schedule schedule) const { return (schedules & bit(schedule)) != 0; }
};

/// All that turns PTX into machine code, in order.
std::span<const Pass> passes();

}  // namespace lockstep::jit
