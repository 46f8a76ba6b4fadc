// How values move from one trip of a loop to the next.
#pragma once

#include <optional>
#include <unordered_map>

#include "tools/profile/machine/values.h"

namespace lockstep::profile {

/// From the simplest up.
enum class Motion { Fixed, ConstantStep, VariableStep, Irregular };

class LoopCounters {
 public:
  /// A register to which each trip adds the same.
  struct Counter {
    uint32_t loop;
    Linear start, step;
  };
  /// Of a loop whose one way out compares something that steps with something fixed.
  struct Count {
    /// Positions.
    uint32_t comparison, jump;
    Motion motion;
    /// Or 0, if only the launch can tell.
    uint64_t trips = 0;
  };

  LoopCounters(const ptx::Function& function, const Flow& flow, const Values& values);

  const Counter* counter(uint64_t unknown) const;
  const std::optional<Count>& count(uint32_t loop) const { return counts_[loop]; }
  /// Of the instruction's result, in the innermost loop that holds it.
  Motion motion_at(uint32_t position) const { return motions_[position]; }
  Motion motion_of(const ptx::Operand& operand, uint32_t loop) const;

 private:
  bool is_fixed(uint64_t unknown, uint32_t loop) const;
  void find_counter(uint32_t position, uint32_t loop);
  Motion find_motion(uint32_t position, uint32_t loop) const;
  std::optional<Count> find_count(uint32_t loop) const;
  uint64_t trips_until(Linear difference, uint32_t loop) const;

  const ptx::Function& function_;
  const Flow& flow_;
  const Values& values_;
  std::unordered_map<uint64_t, Counter> counters_;
  std::vector<Motion> motions_;
  /// For each loop, the stretches that may leave it.
  std::vector<std::vector<uint32_t>> exits_;
  std::vector<std::optional<Count>> counts_;
};

}  // namespace lockstep::profile
