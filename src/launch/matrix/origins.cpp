#include "launch/matrix/origins.h"

#include <algorithm>

#include "launch/matrix/operands.h"

namespace lockstep::launch {

using abi::kWarpSize;
using abi::Tile;

void trace_origins(abi::Product product, Tile& tile) {
  std::array<uint32_t, 16> of_rows{};
  std::array<uint32_t, 256> of_columns{};
  const auto raise = [](uint32_t& origin, uint32_t other) { origin = std::max(origin, other); };
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    for (unsigned index = 0; index < product.a_fragments(); ++index) {
      uint32_t& origin = of_rows[index / product.words() % product.row_groups * 8 + lane / 4];
      if (product.a_source == abi::Source::Registers) raise(origin, tile.rows[product.a_row() + index][lane]);
      if (product.is_sparse) raise(origin, tile.rows[Tile::kMetadata][metadata_lane(product, index, lane / 4)]);
    }
    for (unsigned index = 0; index < product.b_fragments() && !product.of_warpgroup; ++index)
      raise(of_columns[index / product.words() / product.depth * 8 + lane / 4],
            tile.rows[product.b_row() + index][lane]);
  }

  const bool keeps_sums = !product.of_warpgroup || tile.rows[Tile::kKeepsSums][0];
  const unsigned per_group = bits_of(product.sum) / 16;
  for (unsigned index = 0; index < product.sum_fragments(); ++index) {
    const unsigned group = index / per_group;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      uint32_t& word = tile.rows[product.sum_row() + index][lane];
      const auto of_sum = [&](uint32_t own, unsigned column) {
        return std::max({keeps_sums ? own : 0, of_rows[group % product.row_groups * 8 + lane / 4],
                         of_columns[group / product.row_groups * 8 + lane % 4 * 2 + column]});
      };
      word = per_group == 1 ? of_sum(word & 0xffff, 0) | of_sum(word >> 16, 1) << 16
                            : of_sum(word, index % per_group / product.words());
    }
  }
}

}  // namespace lockstep::launch
