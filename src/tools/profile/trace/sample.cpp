#include "tools/profile/trace/sample.h"

#include <algorithm>
#include <numeric>

namespace lockstep::profile {
namespace {

constexpr uint64_t kBlocksForEach = 64, kFewest = 4, kMost = 64;

/// Near that share of the count. Its multiples fall evenly over the range, and into each class of remainders.
uint64_t stride_for(uint64_t count, double share) {
  uint64_t stride = std::max<uint64_t>(1, count * share);
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

void tidy(std::vector<uint64_t>& blocks) {
  std::ranges::sort(blocks);
  blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
}

}  // namespace

Sample::Sample(const abi::Dim3& grid) {
  const uint64_t all = grid.volume(), rows = all / grid.x;
  const std::array<uint64_t, 3> pitches = {1, grid.x, uint64_t{grid.x} * grid.y};
  anchor = 0;
  for (unsigned axis = 0; axis < 3; ++axis) anchor += (grid[axis] - 1) / 2 * pitches[axis];
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (grid[axis] > 1) neighbours[axis] = anchor + pitches[axis];
  }
  // A lattice, whose steps along the two axes are as far from any small fraction as can be.
  const uint64_t across = stride_for(grid.x, rows == 1 ? 0.618034 : 0.754878),
                 down = stride_for(rows, grid.x == 1 ? 0.618034 : 0.569840), period = std::lcm<uint64_t>(grid.x, rows);
  for (uint64_t index = 0; index < std::min(all, std::clamp(all / kBlocksForEach, kFewest, kMost)); ++index) {
    const uint64_t column = (anchor + index * across + index / period) % grid.x,
                   row = (anchor / grid.x + index * down) % rows;
    counted.push_back(row * grid.x + column);
  }
  tidy(counted);
  blocks = counted;
  blocks.insert(blocks.end(), {0, all - 1});
  for (const std::optional<uint64_t>& neighbour : neighbours) {
    if (neighbour) blocks.push_back(*neighbour);
  }
  tidy(blocks);
}

}  // namespace lockstep::profile
