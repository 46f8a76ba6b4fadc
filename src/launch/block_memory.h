#pragma once

#include <array>
#include <cstddef>
#include <memory>

namespace lockstep::launch {

/// The memory of one running block. Whatever 32-bit offset a kernel adds to its shared or local base, it stays within
/// that part's guards, so a wild one faults and harms nothing. The guards are narrower under `ulimit -v`, and left out
/// once more blocks are alive than a GPU could hold.
class BlockMemory {
 public:
  enum Part { Shared, Local, Frames };

  BlockMemory();
  BlockMemory(const BlockMemory&) = delete;
  ~BlockMemory();

  /// Makes at least that much of the part usable, with abi::kReadablePadding on each side. What it held may be lost.
  /// Pages are only committed when touched. Throws std::bad_alloc.
  std::byte* provide(Part part, size_t bytes) {
    if (!areas_[part].base || bytes > areas_[part].usable) grow(part, bytes);
    return areas_[part].base;
  }

 private:
  struct Area {
    std::byte* base = nullptr;
    size_t usable = 0;
    std::shared_ptr<void> owner;
  };

  void grow(Part part, size_t bytes);
  Area map(size_t below, size_t bytes) const;
  static Area allocate(size_t bytes);

  /// The inaccessible bytes on each side of a guarded part.
  size_t guard_;
  std::array<Area, 3> areas_;
};

}  // namespace lockstep::launch
