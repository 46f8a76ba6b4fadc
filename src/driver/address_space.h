#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "support/free_ranges.h"
#include "support/sparse_range.h"

namespace lockstep::driver {

/// Memory that goes back to its address space when the last copy of this pointer does.
using Block = std::shared_ptr<std::byte>;

/// The reserved range that all memory for kernels comes from. Blocks are aligned as on a GPU and have
/// abi::kReadablePadding on each side; what lies between their mappings faults.
class AddressSpace {
 public:
  static constexpr uint64_t kAlignment = 512;

  enum class Contents { Any, Zeros };

  /// Gives out at most `capacity` bytes at a time. Throws an Error if the range cannot be reserved. A checker
  /// has its own range, which blocks then come from.
  explicit AddressSpace(uint64_t capacity, SparseRange* sparse = nullptr);

  /// Null when there is no room.
  Block allocate(uint64_t size, Contents contents = Contents::Any);

  uint64_t free_bytes() const;
  bool contains(uintptr_t address) const { return sparse_ ? sparse_->contains(address) : address - start_ < reserved_; }

 private:
  Block allocate_small(uint64_t size);
  Block allocate_large(uint64_t size);
  Block allocate_sparsely(uint64_t size);
  void release_small(uintptr_t start, uint64_t size);

  /// Makes `size` bytes accessible, from the start of a huge page.
  std::optional<uintptr_t> map(uint64_t size);
  void unmap(uintptr_t start, uint64_t size);

  const uint64_t capacity_;
  const uint64_t reserved_;
  SparseRange* const sparse_;
  uintptr_t start_;

  mutable std::mutex mutex_;
  uint64_t mapped_ = 0;
  FreeRanges unmapped_;
  /// The unused parts of the chunks that small blocks share.
  FreeRanges in_chunks_;
  unsigned chunks_ = 0;
  unsigned large_blocks_made_ = 0;
};

/// How much memory the machine, or the container, can spare for allocations.
uint64_t spare_host_memory();

}  // namespace lockstep::driver
