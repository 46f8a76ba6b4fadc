// Which threads an atomic or a fence is for.
#pragma once

#include "compiler/ptx/syntax.h"
#include "tools/check/order/history.h"

namespace lockstep::check {

enum class Scope { Block, Cluster, Device };

/// For an instruction whose strength is less than the device's. An `mbarrier` serves the whole cluster whatever its
/// scope says, as on a GPU: CUTLASS relies on that.
inline Scope narrow_scope(const ptx::Instruction& instruction) {
  return instruction.has(".cta") && instruction.name() != "mbarrier" ? Scope::Block : Scope::Cluster;
}

/// The number of the first block in that one's cluster.
inline uint64_t cluster_of(const Task& task, uint64_t block) {
  const auto [x, y, z] = task.cluster;
  const uint64_t row = block / task.grid.x;
  return block - block % task.grid.x % x - (row % task.grid.y % y + row / task.grid.y % z * task.grid.y) * task.grid.x;
}

}  // namespace lockstep::check
