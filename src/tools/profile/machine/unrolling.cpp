#include <algorithm>
#include <bit>

#include "tools/profile/machine/draft.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;

// In machine instructions. With a known count of trips: the most for all of them, and else for those that make one.
constexpr double kMostWhole = 400, kMostPart = 200;
// With another count: the most for a trip if four are to make one, and if sixteen are.
constexpr double kMostForFour = 64, kMostForSixteen = 12;
/// What sorts out the trips that are left over.
constexpr float kRemainderInstructions = 8;

/// The parser drops pragmas, since none changes a result. Opcodes point into the module's text.
bool says_nounroll(const Draft& draft, uint32_t loop) {
  const uint32_t first = draft.flow.stretches[draft.flow.loops[loop].header].first;
  if (first == 0) return false;
  const std::string_view between(draft.instruction(first - 1).opcode.begin(), draft.instruction(first).opcode.begin());
  return between.find("\"nounroll\"") != std::string_view::npos;
}

/// `__ldcs` and its kin are volatile assembly to nvcc, around which it unrolls only a known count of trips.
bool has_cache_hint(const Draft& draft, uint32_t loop) {
  for (const uint32_t stretch : draft.flow.loops[loop].stretches) {
    for (uint32_t position = draft.flow.stretches[stretch].first; position < draft.flow.stretches[stretch].end;
         ++position) {
      for (const std::string_view hint : {".cs.", ".cg.", ".ca.", ".cv.", ".lu.", ".wb.", ".wt."}) {
        if (draft.instruction(position).has(hint)) return true;
      }
    }
  }
  return false;
}

/// Whether unrolling leaves this instruction of a loop to be done in each trip.
bool stays(const Draft& draft, uint32_t position, uint32_t loop) {
  const Motion motion = draft.counters.motion_at(position);
  if (motion == Motion::Irregular) return true;
  if (motion == Motion::Fixed) return false;
  const uint32_t result = draft.values.writes(position)[0];
  return std::ranges::any_of(draft.values[result].uses, [&](uint32_t use) {
    if (draft.flow.loop_at(use) != loop) return draft.flow.holds(loop, draft.flow.stretch_at[use]);
    // An access adds a constant offset by itself.
    if (draft.values.address_at(use)) return motion == Motion::VariableStep;
    return draft.counters.motion_at(use) == Motion::Irregular && use != draft.counters.count(loop)->comparison;
  });
}

uint32_t factor_for(const LoopCounters::Count& count, double size, bool is_straight) {
  if (count.trips != 0) {
    if (count.trips * size <= kMostWhole) return count.trips;
    if (size > kMostForFour) return 1;
    return std::min<uint64_t>(count.trips, std::bit_floor(std::max(1U, static_cast<unsigned>(kMostPart / size))));
  }
  if (size <= kMostForSixteen && is_straight && count.motion == Motion::ConstantStep) return 16;
  return size <= kMostForFour ? 4 : size <= 2 * kMostForFour ? 2 : 1;
}

void add_remainder(Draft& draft, uint32_t loop) {
  for (const uint32_t stretch : draft.flow.stretches[draft.flow.loops[loop].header].predecessors) {
    if (draft.flow.holds(loop, stretch)) continue;
    draft.additions[stretch].push_back({.operation = Operation::Add, .count = kRemainderInstructions});
    if (draft.counters.count(loop)->motion == Motion::VariableStep)
      draft.additions[stretch].push_back({.operation = Operation::DivideUnsigned, .role = Step::Role::Halt});
  }
}

}  // namespace

void unroll_loops(Draft& draft) {
  // Only a loop whose inner ones have all gone is unrolled. These are the sizes of those.
  std::vector<double> inner_sizes(draft.flow.loops.size());
  std::vector<bool> has_inner_loop(draft.flow.loops.size());
  for (uint32_t loop = 0; loop < draft.flow.loops.size(); ++loop) {
    const auto& [header, parent, stretches] = draft.flow.loops[loop];
    const std::optional<LoopCounters::Count>& count = draft.counters.count(loop);
    uint32_t& factor = draft.unrolling[loop];
    double size = inner_sizes[loop];
    if (count && (factor > 1 || (!has_inner_loop[loop] && !says_nounroll(draft, loop)))) {
      std::vector<uint32_t> folded = {count->comparison, count->jump};
      for (const uint32_t stretch : stretches) {
        size += draft.size_of(stretch);
        for (uint32_t position = draft.flow.stretches[stretch].first; position < draft.flow.stretches[stretch].end;
             ++position) {
          if (!stays(draft, position, loop)) folded.push_back(position);
        }
      }
      for (const uint32_t position : folded) size -= draft.steps[position].count;
      size = std::max(size, 1.0);
      if (factor == 1 && (count->trips != 0 || !has_cache_hint(draft, loop)))
        factor = factor_for(*count, size, stretches.size() == 1 && inner_sizes[loop] == 0);
      const bool is_whole = factor == count->trips;
      for (const uint32_t position : folded) draft.steps[position].count *= is_whole ? 0 : 1.F / factor;
      draft.steps[count->jump].period = is_whole ? 0 : factor;
      if (count->trips == 0 && factor > 1) add_remainder(draft, loop);
    }
    if (parent == kNone) continue;
    inner_sizes[parent] += size * factor;
    if (!count || draft.steps[count->jump].period != 0) has_inner_loop[parent] = true;
  }
}

}  // namespace lockstep::profile
