// What would mend a race.
#pragma once

#include <map>
#include <utility>

#include "tools/check/findings.h"
#include "tools/check/order/history.h"

namespace lockstep::check {

struct Site;

/// One side of a race.
struct Party {
  Record record;
  TaskId task_id;
  uint64_t block;
  const Task* task;
  /// Null unless it is a kernel's, and its place is known.
  const Site* site;

  bool is_atomic() const { return record.is(Strength::Block) || record.is(Strength::Device); }
};

/// How far apart the two sides are.
enum class Distance { Warp, Block, Cluster, Grid, Tasks };
Distance distance_between(const Party& a, const Party& b);

/// The cure must hold for all the races between two lines, and the first to show may be the narrowest. So this keeps
/// the widest, and what the others have shown.
class RaceCures {
 public:
  /// The finding's first two notes are those of `later` and `earlier`. Returns what is now to be said of those lines.
  Finding revise(Finding finding, const Party& earlier, const Party& later, callers::HostStacks& stacks);

 private:
  struct Evidence {
    Finding finding;
    Party earlier, later;
    /// Which sites have come first in a race within a warp. Its lanes keep in step here, so that order is the
    /// program's.
    std::vector<std::pair<const Site*, const Site*>> orders;
    /// The parties' tasks, which Order may forget.
    std::array<Task, 2> tasks;
  };

  std::map<std::pair<observe::Location, observe::Location>, Evidence> by_lines_;
};

}  // namespace lockstep::check
