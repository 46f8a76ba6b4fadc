// How long a launch would take on a GPU. docs/time-model.md describes the model.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "gpu/model.h"
#include "gpu/time/work.h"

namespace lockstep::gpu {

/// What can set a launch's time.
enum class Bound {
  Launch,        ///< The kernel is shorter than the fixed cost of starting it.
  TooFewBlocks,  ///< Most of the GPU has nothing to do.
  BlockStarts,   ///< Blocks end sooner than the GPU can start them.
  Latency,       ///< The GPU is full, but its warps wait for results or for each other.
  Dram,
  L2,
  L1,
  SharedMemory,
  Atomics,
  Issue,
  FloatUnit,
  IntegerUnit,
  DoubleUnit,
  SpecialUnit,
  TensorUnit,
  Bus,  ///< To pinned memory on the host.
};
inline constexpr auto kBoundNames = std::to_array<std::string_view>(
    {"launch", "too_few_blocks", "block_starts", "latency", "dram", "l2", "l1", "shared_memory", "atomics", "issue",
     "float_unit", "integer_unit", "double_unit", "special_unit", "tensor_unit", "bus"});

struct Estimate {
  /// From the start of this kernel to that of one that is queued behind it.
  double seconds = 0;
  Bound bound = Bound::Launch;
  /// By Bound, the seconds that the launch would take if nothing else held it back.
  std::array<double, kBoundNames.size()> limits{};
  /// The share of the GPU that it takes. Kernels of other streams can have the rest.
  double gpu_share = 1;
  /// For each of LaunchWork::lines. They add up to 1, unless all are 0.
  std::vector<double> line_shares;
};

/// On one multiprocessor.
uint32_t resident_blocks(const Model& model, const LaunchWork& work);

/// A block that does not fit takes forever. This is a pure function. To ask what a change would save, change a copy of
/// the work (what_if.h) and ask again.
Estimate estimate(const Model& model, const LaunchWork& work);

}  // namespace lockstep::gpu
