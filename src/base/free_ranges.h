#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace lockstep {

/// The unused parts of an address range. It never touches the memory, so a kernel's stray write cannot damage it.
/// Each operation takes logarithmic time.
class FreeRanges {
 public:
  /// Takes the start of the smallest range that is large enough.
  std::optional<uintptr_t> take(uint64_t size);

  /// Returns the size of the free range that it has become part of.
  uint64_t give(uintptr_t start, uint64_t size);

  /// Forgets the free range that holds the address, and returns its start.
  uintptr_t remove(uintptr_t address);

 private:
  using ByStart = std::map<uintptr_t, uint64_t>;

  void insert(uintptr_t start, uint64_t size);
  void erase(ByStart::iterator range);

  ByStart by_start_;
  std::set<std::pair<uint64_t, uintptr_t>> by_size_;
};

}  // namespace lockstep
