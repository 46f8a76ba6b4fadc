#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "platform/kernel_memory.h"

namespace lockstep::launch {

/// The memory of one running block.
class BlockMemory {
 public:
  enum Part { Shared, Local, Frames };

  BlockMemory();
  BlockMemory(const BlockMemory&) = delete;
  ~BlockMemory();

  /// Makes at least that much of the part usable, with abi::kReadablePadding on each side, and the slack that a GPU
  /// allows. What it held may be lost. Pages are only committed when touched. Throws std::bad_alloc.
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
  Area map(Zone zone, size_t below, size_t bytes, size_t above) const;
  static Area allocate(size_t bytes);

  /// The inaccessible bytes after each part that a kernel can address.
  size_t gap_;
  std::array<Area, 3> areas_;
};

/// A thread keeps a few mapped between its launches.
std::unique_ptr<BlockMemory> take_memory();
void keep_spare(std::unique_ptr<BlockMemory> memory);

}  // namespace lockstep::launch
