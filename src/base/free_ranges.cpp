#include "base/free_ranges.h"

namespace lockstep {

std::optional<uintptr_t> FreeRanges::take(uint64_t size) {
  const auto fit = by_size_.lower_bound({size, 0});
  if (fit == by_size_.end()) return std::nullopt;
  const auto [available, start] = *fit;
  erase(by_start_.find(start));
  if (available > size) insert(start + size, available - size);
  return start;
}

uint64_t FreeRanges::give(uintptr_t start, uint64_t size) {
  if (const auto next = by_start_.find(start + size); next != by_start_.end()) {
    size += next->second;
    erase(next);
  }
  if (auto previous = by_start_.lower_bound(start); previous != by_start_.begin()) {
    --previous;
    if (previous->first + previous->second == start) {
      start = previous->first;
      size += previous->second;
      erase(previous);
    }
  }
  insert(start, size);
  return size;
}

uintptr_t FreeRanges::remove(uintptr_t address) {
  const auto range = std::prev(by_start_.upper_bound(address));
  const uintptr_t start = range->first;
  erase(range);
  return start;
}

void FreeRanges::insert(uintptr_t start, uint64_t size) {
  by_start_.emplace(start, size);
  by_size_.emplace(size, start);
}

void FreeRanges::erase(ByStart::iterator range) {
  by_size_.erase({range->second, range->first});
  by_start_.erase(range);
}

}  // namespace lockstep
