#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/free_ranges.h"
#include "cuda/driver/memory/tripwire.h"
#include "platform/kernel_memory.h"
#include "platform/shared_file.h"
#include "platform/sparse_range.h"

namespace lockstep::driver {

/// Memory that goes back to its address space when the last copy of this pointer does. Host code finds its bytes by
/// abi::backing.
using Block = std::shared_ptr<std::byte>;

/// Where the program's allocations come from. Blocks are aligned as on a GPU and have abi::kReadablePadding on each
/// side; what lies between their mappings faults.
class AddressSpace {
 public:
  static constexpr uint64_t kAlignment = 512;

  /// Only blocks of one use and device are neighbours, so that an overrun harms no more than it can on a GPU. Those for
  /// variables and for managed memory start as zeros.
  enum class Use { Buffer, Pool, Array, Pinned, Managed, Variables, ManagedVariables, Descriptor };

  /// Gives out at most `capacity` bytes at a time. A checker has its own range, which blocks then come from.
  explicit AddressSpace(uint64_t capacity, SparseRange* sparse = nullptr) : capacity_(capacity), sparse_(sparse) {}

  /// Null when there is no room.
  Block allocate(uint64_t size, Use use, int device = 0);

  /// For cuMemMap: addresses that hold nothing, and memory that has no address. Null when there is no room.
  Block reserve(uint64_t size);
  Block allocate_unmapped(uint64_t size);

  /// As allocate_unmapped, in a file that other processes can map.
  Block allocate_in_file(const SharedFile& file);

  struct InFile {
    abi::Range pages;
    std::shared_ptr<SharedFile> file;
  };
  /// Puts a block's pages in such a file, and those of any neighbours that it has. Nothing may write them meanwhile.
  void move_to_file(abi::Range block, SharedFile::Label label);
  std::optional<InFile> file_holding(abi::Range block) const;

  /// A block past whose end something was written, where a GPU would have had nothing mapped. It is given only once.
  std::optional<abi::Range> take_overrun();

  uint64_t free_bytes() const;
  bool contains(uintptr_t address) const {
    return (sparse_ && sparse_->contains(address)) || is_kernel_memory(address);
  }

 private:
  /// The mappings that small blocks of one use share.
  struct Chunks {
    std::map<uintptr_t, Block> mappings;
    FreeRanges unused;
    /// The last mapping, while it is empty and made to fault.
    std::byte* closed = nullptr;
    /// How far into a mapping blocks have reached since then.
    uint64_t reach = 0;
  };

  Block allocate_small(uint64_t size, Use use, int device);
  Block allocate_large(uint64_t size, Use use);
  Block allocate_sparsely(uint64_t size);
  void release_small(uintptr_t start, uint64_t size, Use use, Chunks& chunks);

  Block count_as_mapped(uint64_t size, const std::function<Block()>& map);
  /// These need the lock.
  const InFile* find_file(abi::Range block) const;
  void forget_file(abi::Range block);

  /// From the start of a huge page. It needs the lock.
  Block map(uint64_t size, Use use);

  const uint64_t capacity_;
  SparseRange* const sparse_;

  mutable std::mutex mutex_;
  uint64_t mapped_ = 0;
  std::map<std::pair<Use, int>, Chunks> chunks_;
  /// By the start of their pages.
  std::map<uintptr_t, InFile> files_;
  unsigned large_blocks_made_ = 0;
  /// After the newest large block of each use.
  std::map<Use, Tripwire> tripwires_;
  /// Spares most small launches the lock.
  std::atomic<bool> has_had_tripwires_ = false;
};

}  // namespace lockstep::driver
