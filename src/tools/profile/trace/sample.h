// Which blocks of a grid are traced.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "abi/dim3.h"

namespace lockstep::profile {

/// Blocks go by their linear index. It depends on the grid alone.
struct Sample {
  explicit Sample(const abi::Dim3& grid);

  /// These stand for the grid. Ascending.
  std::vector<uint64_t> counted;
  /// One of them, and the next block along each axis that has one. What they share tells what the grid does.
  uint64_t anchor;
  std::array<std::optional<uint64_t>, 3> neighbours;
  /// All of the above, and the first and the last block, which are the likeliest to take longest. Ascending.
  std::vector<uint64_t> blocks;
};

}  // namespace lockstep::profile
