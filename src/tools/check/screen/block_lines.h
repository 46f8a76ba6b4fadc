#pragma once

#include <span>
#include <utility>
#include <vector>

#include "tools/check/screen/marks.h"

namespace lockstep::check {

/// The lines of global memory that a block has used, by their cells. Emptying it costs nothing.
class BlockLines {
 public:
  struct Entry {
    Cell* cell = nullptr;
    Visit* visit = nullptr;
    uint32_t sources = 0;
    /// Where the table points to it.
    uint32_t position = 0;
    bool is_contended = false;
    Line line;
  };

  [[gnu::always_inline]] Entry& at(Cell& cell, bool is_contended, Visit& visit) {
    if (used_ == entries_.size()) grow();
    uint32_t position = home_of(&cell);
    for (; is_taken(position); position = (position + 1) & (table_.size() - 1)) {
      if (Entry& entry = entries_[table_[position]]; entry.cell == &cell) return entry;
    }
    table_[position] = used_;
    Entry& entry = entries_[used_++];
    entry.cell = &cell;
    entry.visit = &visit;
    entry.sources = 0;
    entry.position = position;
    entry.is_contended = is_contended;
    return entry;
  }

  /// They last until the next call of `at`.
  std::span<const Entry> take_all() { return std::span(entries_).first(std::exchange(used_, 0)); }

 private:
  static constexpr size_t kFirstEntries = 64, kPositionsPerEntry = 4;

  uint32_t home_of(const Cell* cell) const {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    return (reinterpret_cast<uintptr_t>(cell) / sizeof(Cell) * kGoldenRatio >> 32) & (table_.size() - 1);
  }
  bool is_taken(uint32_t position) const {
    return table_[position] < used_ && entries_[table_[position]].position == position;
  }

  [[gnu::noinline]] void grow() {
    entries_.resize(2 * entries_.size());
    table_.assign(kPositionsPerEntry * entries_.size(), UINT32_MAX);
    for (uint32_t index = 0; index < used_; ++index) {
      uint32_t& position = entries_[index].position = home_of(entries_[index].cell);
      while (table_[position] != UINT32_MAX) position = (position + 1) & (table_.size() - 1);
      table_[position] = index;
    }
  }

  std::vector<Entry> entries_{kFirstEntries};
  std::vector<uint32_t> table_ = std::vector<uint32_t>(kPositionsPerEntry * kFirstEntries);
  uint32_t used_ = 0;
};

}  // namespace lockstep::check
