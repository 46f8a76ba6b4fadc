#include "tools/check/advice/race_cures.h"

#include <algorithm>

#include "tools/check/advice/kernel_cures.h"
#include "tools/check/advice/stream_cures.h"
#include "tools/check/order/scopes.h"

namespace lockstep::check {

Distance distance_between(const Party& a, const Party& b) {
  if (a.task_id != b.task_id) return Distance::Tasks;
  if (a.block != b.block)
    return cluster_of(*a.task, a.block) == cluster_of(*a.task, b.block) ? Distance::Cluster : Distance::Grid;
  return a.record.thread / abi::kWarpSize == b.record.thread / abi::kWarpSize ? Distance::Warp : Distance::Block;
}

Finding RaceCures::revise(Finding finding, const Party& earlier, const Party& later, callers::HostStacks& stacks) {
  const auto line_of = [&](size_t note) {
    return observe::Location{finding.notes[note].location.file, finding.notes[note].location.line};
  };
  // A read tells more of what was meant than a second write does.
  const auto weight = [](const Party& a, const Party& b) {
    return std::pair(distance_between(a, b), !a.record.writes || !b.record.writes);
  };
  const auto [entry, is_new] =
      by_lines_.try_emplace({std::min(line_of(0), line_of(1)), std::max(line_of(0), line_of(1))});
  Evidence& evidence = entry->second;
  if (is_new || weight(earlier, later) > weight(evidence.earlier, evidence.later)) {
    evidence = {std::move(finding), earlier, later, std::move(evidence.orders), {*earlier.task, *later.task}};
    evidence.earlier.task = &evidence.tasks.front();
    evidence.later.task = &evidence.tasks.back();
  }
  if (distance_between(earlier, later) == Distance::Warp) evidence.orders.emplace_back(earlier.site, later.site);

  Finding revised = evidence.finding;
  revised.revises = true;
  revised.cause = distance_between(evidence.earlier, evidence.later) == Distance::Tasks
                      ? cure_between_tasks(evidence.earlier, evidence.later, revised.notes[1].location,
                                           revised.notes[0].location, stacks)
                      : cure_in_kernel(evidence.earlier, evidence.later, evidence.orders);
  return revised;
}

}  // namespace lockstep::check
