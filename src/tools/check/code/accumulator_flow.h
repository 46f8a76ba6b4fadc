// Where the accumulators of a `wgmma` go, as far as the code shows.
#pragma once

#include <optional>

#include "tools/check/code/flow.h"

namespace lockstep::check {

/// What is done with a value, looking through instructions that only move it.
struct ValueUses {
  std::vector<Position> stores;
  /// Something else that needs it.
  std::optional<Position> computation;
  /// A `wgmma` takes it as an accumulator.
  bool accumulates = false;
};

/// Of the results of the `wgmma` at or after that position, before the wait that ends it. A computation counts only if
/// no path leads there through that wait.
ValueUses uses_before_wait(const Flow& flow, Position position);

ValueUses uses_of_load(const Flow& flow, Position load);

/// What it stores is no constant, and was not merely loaded.
bool stores_computed_value(const Flow& flow, Position store);

}  // namespace lockstep::check
