#include "cuda/libs/sparse/rows.h"

#include <fmt/format.h>

#include <numeric>

#include "abi/rounding.h"

namespace lockstep::libs::sparse {
namespace {

/// It looks at them all, so that it can be vectorised.
template <class T>
bool are_below(const void* data, Index count, T base, Index limit) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto end = static_cast<Unsigned>(limit);
  Unsigned outside = 0;
  for (Index at = 0; at < count; ++at) outside |= static_cast<const Unsigned*>(data)[at] - base >= end;
  return outside == 0;
}

}  // namespace

void check_indices(const Run& run, const Indices& indices, Index count, Index limit) {
  run.device.read(indices.region(count));
  if ((indices.is_wide() ? are_below<int64_t>(indices.data, count, indices.base, limit)
                         : are_below<int32_t>(indices.data, count, indices.base, limit)))
    return;
  for (Index at = 0; at < count; ++at) {
    if (indices[at] >= 0 && indices[at] < limit) continue;
    fault(run.function, fmt::format("index {} is {}, but they go from {} to {}", at, indices[at] + indices.base,
                                    +indices.base, limit - 1 + indices.base));
  }
}

void check_offsets(const Run& run, const Indices& offsets, Index lines, Index count) {
  run.device.read(offsets.region(lines + 1));
  for (Index line = 0, least = 0; line <= lines; least = offsets[line++]) {
    if (offsets[line] >= least && offsets[line] <= count) continue;
    fault(run.function, fmt::format("offset {} is {}, but the offsets of {} entries rise from {} to {}", line,
                                    offsets[line] + offsets.base, count, +offsets.base, count + offsets.base));
  }
}

Rows::Rows(const Run& run, const Sparse& matrix, bool is_transposed)
    : size_(is_transposed ? matrix.columns : matrix.rows) {
  const bool is_coo = matrix.format == CUSPARSE_FORMAT_COO, is_csc = matrix.format == CUSPARSE_FORMAT_CSC;
  // With no entries, there need be no arrays.
  if (matrix.count != 0) {
    is_coo ? check_indices(run, matrix.outer, matrix.count, matrix.rows)
           : check_offsets(run, matrix.outer, matrix.lines(), matrix.count);
  }
  const Index used = is_coo || matrix.count == 0 ? matrix.count : matrix.outer[matrix.lines()];
  check_indices(run, matrix.inner, used, is_csc ? matrix.rows : matrix.columns);
  const bool swaps = is_transposed != is_csc;
  if (used != 0 && !is_coo && !swaps) {
    starts_ = matrix.outer;
    columns_ = matrix.inner;
    return;
  }
  const auto for_each_entry = [&](const auto& visit) {
    for (Index at = is_coo || used == 0 ? 0 : matrix.outer[0], line = 0; at < used; ++at) {
      while (!is_coo && at >= matrix.outer[line + 1]) ++line;
      const Index outer = is_coo ? matrix.outer[at] : line, inner = matrix.inner[at];
      visit(swaps ? inner : outer, swaps ? outer : inner, at);
    }
  };
  // A counting sort. Each row's start is kept one place further on, and has moved to its end when all are placed.
  own_starts_.resize(size_ + 2);
  own_columns_.resize(used);
  places_.resize(used);
  for_each_entry([&](Index row, Index, Index) { ++own_starts_[row + 2]; });
  std::partial_sum(own_starts_.begin(), own_starts_.end(), own_starts_.begin());
  for_each_entry([&](Index row, Index column, Index at) {
    const Index entry = own_starts_[row + 1]++;
    own_columns_[entry] = column;
    places_[entry] = at;
  });
  starts_ = {own_starts_.data()};
  columns_ = {own_columns_.data()};
}

void Rows::check_order(const Run& run) const {
  for (Index row = 0; row < size_; ++row) {
    for (Index entry = start(row) + 1; entry < start(row + 1); ++entry) {
      if (column(entry) <= column(entry - 1))
        fault(run.function, fmt::format("the columns of row {} do not rise", row + columns_.base));
    }
  }
}

void for_bands(const Run& run, Index rows, const std::function<void(Index first, Index end)>& body) {
  constexpr Index kBandsPerThread = 16;
  const Index band = 1 + rows / (run.device.threads() == 1 ? 1 : kBandsPerThread * run.device.threads());
  run.device.for_each(abi::divide_up(rows, band), [&](Index at) { body(at * band, std::min(rows, (at + 1) * band)); });
}

}  // namespace lockstep::libs::sparse
