#include <algorithm>

#include "tools/profile/machine/draft.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;

constexpr double kMostPredicated = 10;

/// Where a short stretch that only one other leads to goes on, or else kNone.
uint32_t after_arm(const Draft& draft, uint32_t arm) {
  const Flow::Stretch& stretch = draft.flow.stretches[arm];
  const auto steps = std::span(draft.steps).subspan(stretch.first, stretch.end - stretch.first);
  const bool is_short = stretch.predecessors.size() == 1 && stretch.successors.size() == 1 &&
                        draft.size_of(arm) <= kMostPredicated &&
                        !std::ranges::count(steps, Step::Role::Halt, &Step::role);
  return is_short ? stretch.successors.front() : kNone;
}

bool only_ends(const Draft& draft, uint32_t stretch) {
  return draft.flow.stretches[stretch].successors.empty() && draft.size_of(stretch) <= 1;
}

}  // namespace

void predicate_branches(Draft& draft) {
  for (const uint32_t stretch : draft.flow.order) {
    const auto& [first, end, successors, predecessors, loop] = draft.flow.stretches[stretch];
    Step& jump = draft.steps[end - 1];
    if (successors.size() != 2 || jump.operation != Operation::Jump) continue;
    const uint32_t one = successors[0], other = successors[1];
    const bool stays_in_loop = draft.flow.stretches[one].loop == draft.flow.stretches[other].loop;
    const uint32_t after_one = after_arm(draft, one), after_other = after_arm(draft, other);
    const bool is_diamond = after_one != kNone && after_one == after_other;
    if (stays_in_loop && (is_diamond || after_one == other || after_other == one)) {
      if (after_other != one) draft.predicated_by[one] = stretch;
      if (after_one != other) draft.predicated_by[other] = stretch;
      jump.count = 0;
      jump.period = 0;
    } else if (const uint32_t guard = draft.instruction(end - 1).guard;
               guard != kNone && draft.values[draft.function.operands[guard].index].varies &&
               (stays_in_loop || loop == kNone) && !only_ends(draft, one) && !only_ends(draft, other)) {
      draft.additions[stretch].push_back({.operation = Operation::Rejoin, .role = Step::Role::Halt});
    }
  }
}

}  // namespace lockstep::profile
