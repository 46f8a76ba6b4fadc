#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/free_ranges.h"
#include "platform/sparse_range.h"

namespace lockstep::driver {

/// Memory that goes back to its address space when the last copy of this pointer does.
using Block = std::shared_ptr<std::byte>;

/// Where all memory for kernels comes from: one reserved range, or where addresses are scarce, mappings made as they
/// are needed. Blocks are aligned as on a GPU and have abi::kReadablePadding on each side; what lies between their
/// mappings faults.
class AddressSpace {
 public:
  static constexpr uint64_t kAlignment = 512;

  /// Only blocks of one use and device are neighbours, so that an overrun harms no more than it can on a GPU. Those for
  /// variables and for managed memory start as zeros.
  enum class Use { Buffer, Pool, Array, Pinned, Managed, Variables, Descriptor };

  /// Gives out at most `capacity` bytes at a time. A checker has its own range, which blocks then come from.
  explicit AddressSpace(uint64_t capacity, SparseRange* sparse = nullptr);

  /// Null when there is no room.
  Block allocate(uint64_t size, Use use, int device = 0);

  uint64_t free_bytes() const;
  bool contains(uintptr_t address) const {
    if (sparse_) return sparse_->contains(address);
    return reserved_ != 0 ? address - start_ < reserved_ : is_among_scattered(address);
  }

 private:
  /// The mappings that small blocks of one use share.
  struct Chunks {
    FreeRanges unused;
    unsigned count = 0;
  };

  Block allocate_small(uint64_t size, Use use, int device);
  Block allocate_large(uint64_t size);
  Block allocate_sparsely(uint64_t size);
  void release_small(uintptr_t start, uint64_t size, Chunks& chunks);

  /// Makes `size` bytes accessible, from the start of a huge page.
  std::optional<uintptr_t> map(uint64_t size);
  void unmap(uintptr_t start, uint64_t size);

  bool is_among_scattered(uintptr_t address) const;
  /// Inaccessible addresses for a mapping and its guard.
  std::optional<uintptr_t> take_addresses(uint64_t bytes);
  bool give_addresses(uintptr_t start, uint64_t bytes);

  const uint64_t capacity_;
  /// 0 if there is no range.
  uint64_t reserved_ = 0;
  SparseRange* const sparse_;
  uintptr_t start_ = 0;

  mutable std::mutex mutex_;
  uint64_t mapped_ = 0;
  FreeRanges unmapped_;
  /// The start of each mapping by its end, guards included, if there is no range.
  std::map<uintptr_t, uintptr_t> scattered_;
  std::map<std::pair<Use, int>, Chunks> chunks_;
  unsigned large_blocks_made_ = 0;
};

}  // namespace lockstep::driver
