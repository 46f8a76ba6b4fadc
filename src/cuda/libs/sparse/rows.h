// A sparse matrix of any format, row by row. Its indices are checked once, here.
#pragma once

#include <ranges>

#include "cuda/libs/sparse/operands.h"

namespace lockstep::libs::sparse {

/// Both read the array, and end the work if it would lead a kernel outside another.
void check_indices(const Run& run, const Indices& indices, Index count, Index limit);
void check_offsets(const Run& run, const Indices& offsets, Index lines, Index count);

class Rows {
 public:
  /// Of the matrix, or of its transpose. It uses the program's arrays if they are in that order, and else sorts a copy.
  Rows(const Run& run, const Sparse& matrix, bool is_transposed = false);
  Rows(const Rows&) = delete;

  Index size() const { return size_; }
  Index start(Index row) const { return starts_[row]; }
  auto entries(Index row) const { return std::views::iota(starts_[row], starts_[row + 1]); }
  Index column(Index entry) const { return columns_[entry]; }
  /// Where the entry is among the matrix's values.
  Index place(Index entry) const { return places_.empty() ? entry : places_[entry]; }

  /// Ends the work unless each row's columns rise.
  void check_order(const Run& run) const;

 private:
  Index size_;
  Indices starts_, columns_;
  std::vector<Index> own_starts_, own_columns_, places_;
};

/// Shares ranges of rows among the cores.
void for_bands(const Run& run, Index rows, const std::function<void(Index first, Index end)>& body);

}  // namespace lockstep::libs::sparse
