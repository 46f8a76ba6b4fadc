#pragma once

#include <cstddef>

namespace lockstep::launch {

/// The memory of one running block. Whatever 32-bit offset a kernel adds to its shared or local base, it stays within
/// this object's reservation, so a wild one faults and harms nothing.
class BlockMemory {
 public:
  enum Part { Shared, Local, Frames, kParts };

  BlockMemory();
  BlockMemory(const BlockMemory&) = delete;
  ~BlockMemory();

  /// Makes at least that much of the part usable, with abi::kReadablePadding on each side. Pages are only committed
  /// when touched. Throws std::bad_alloc.
  std::byte* provide(Part part, size_t bytes);

 private:
  std::byte* start_of(Part part) const;

  std::byte* reservation_;
  size_t usable_[kParts] = {};
};

}  // namespace lockstep::launch
