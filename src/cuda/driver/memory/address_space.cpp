#include "cuda/driver/memory/address_space.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "platform/host_memory.h"

namespace lockstep::driver {
namespace {

using abi::kReadablePadding;
using abi::round_up;

constexpr uint64_t kHugePage = uint64_t{2} << 20;
constexpr uint64_t kLargeBlock = uint64_t{1} << 20;
constexpr uint64_t kChunk = 2 * kHugePage;
constexpr uint64_t kChunkInterior = kChunk - 2 * kReadablePadding;

/// Stencils often read a row beyond a large array and discard it, which a GPU lets pass.
constexpr uint64_t kLargePadding = 16 * kReadablePadding;

/// Successive large blocks start this much further into their first huge page, so that equal indices into
/// different arrays fall in different sets of each cache.
constexpr uint64_t kStagger = 4096 + AddressSpace::kAlignment;
constexpr unsigned kStaggerPositions = 29;

/// A mapping is whole huge pages, as on a GPU, and an inaccessible one follows it.
constexpr uint64_t footprint(uint64_t size) { return round_up(size, kHugePage) + kHugePage; }
/// Outside a reserved range, this much of that page goes in front.
constexpr uint64_t kFrontGuard = kHugePage / 2;

void* as_pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

void* map_inaccessible(void* where, uint64_t size, int flags) {
  return mmap(where, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

}  // namespace

AddressSpace::AddressSpace(uint64_t capacity, SparseRange* sparse) : capacity_(capacity), sparse_(sparse) {
  if (address_space_limit()) return;
  const uint64_t wanted = footprint(kLargeBlock) / kLargeBlock * round_up(capacity, kHugePage);
  const void* const range = map_inaccessible(nullptr, wanted, 0);
  // As under Valgrind.
  if (range == MAP_FAILED) return;
  reserved_ = wanted;
  start_ = reinterpret_cast<uintptr_t>(range);
  unmapped_.give(round_up(start_, kHugePage) + kHugePage, reserved_ - 2 * kHugePage);
}

Block AddressSpace::allocate(uint64_t size, Use use, int device) {
  if (size > capacity_) return nullptr;
  size = round_up(std::max<uint64_t>(size, 1), kAlignment);
  if (sparse_) return allocate_sparsely(size);
  if (size >= kLargeBlock) return allocate_large(size);
  Block block = allocate_small(size, use, device);
  if (block && (use == Use::Managed || use == Use::Variables)) std::memset(block.get(), 0, size);
  return block;
}

uint64_t AddressSpace::free_bytes() const {
  const std::scoped_lock lock(mutex_);
  return capacity_ - mapped_;
}

bool AddressSpace::is_among_scattered(uintptr_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto mapping = scattered_.upper_bound(address);
  return mapping != scattered_.end() && mapping->second <= address;
}

Block AddressSpace::allocate_small(uint64_t size, Use use, int device) {
  std::unique_lock lock(mutex_);
  Chunks& chunks = chunks_[{use, device}];
  std::optional<uintptr_t> start = chunks.unused.take(size);
  if (!start) {
    const std::optional<uintptr_t> chunk = map(kChunk);
    if (!chunk) return nullptr;
    ++chunks.count;
    chunks.unused.give(*chunk + kReadablePadding, kChunkInterior);
    start = chunks.unused.take(size);
  }
  lock.unlock();
  return {static_cast<std::byte*>(as_pointer(*start)),
          [=, this, &chunks](std::byte*) { release_small(*start, size, chunks); }};
}

void AddressSpace::release_small(uintptr_t start, uint64_t size, Chunks& chunks) {
  const std::scoped_lock lock(mutex_);
  // The last chunk stays, or a loop that allocates and frees would map it each time.
  if (chunks.unused.give(start, size) == kChunkInterior && chunks.count > 1) {
    unmap(chunks.unused.remove(start) - kReadablePadding, kChunk);
    --chunks.count;
  }
}

Block AddressSpace::allocate_large(uint64_t size) {
  std::unique_lock lock(mutex_);
  const uint64_t offset = kLargePadding + large_blocks_made_++ % kStaggerPositions * kStagger;
  const uint64_t padded = offset + size + kLargePadding;
  const std::optional<uintptr_t> start = map(padded);
  if (!start) return nullptr;
  lock.unlock();
  return {static_cast<std::byte*>(as_pointer(*start + offset)), [=, this](std::byte*) {
            const std::scoped_lock release_lock(mutex_);
            unmap(*start, padded);
          }};
}

Block AddressSpace::allocate_sparsely(uint64_t size) {
  std::unique_lock lock(mutex_);
  const std::optional<uintptr_t> start = size <= capacity_ - mapped_ ? sparse_->take(size) : std::nullopt;
  if (!start) return nullptr;
  mapped_ += size;
  lock.unlock();
  return {static_cast<std::byte*>(as_pointer(*start)), [=, this](std::byte*) {
            SparseRange::discard(*start, size);
            const std::scoped_lock release_lock(mutex_);
            mapped_ -= size;
          }};
}

std::optional<uintptr_t> AddressSpace::map(uint64_t size) {
  if (size > capacity_ - mapped_) return std::nullopt;
  const std::optional<uintptr_t> start = take_addresses(footprint(size));
  if (!start) return std::nullopt;
  mapped_ += size;
  if (mprotect(as_pointer(*start), round_up(size, kHugePage), PROT_READ | PROT_WRITE) != 0) {
    unmap(*start, size);
    return std::nullopt;
  }
  // A last huge page that is mostly unused would waste memory.
  madvise(as_pointer(*start), (size + kHugePage / 4) / kHugePage * kHugePage, MADV_HUGEPAGE);
  return start;
}

void AddressSpace::unmap(uintptr_t start, uint64_t size) {
  if (give_addresses(start, footprint(size))) mapped_ -= size;
}

std::optional<uintptr_t> AddressSpace::take_addresses(uint64_t bytes) {
  if (reserved_ != 0) return unmapped_.take(bytes);
  const void* const mapping = map_inaccessible(nullptr, bytes, 0);
  if (mapping == MAP_FAILED) return std::nullopt;
  const auto start = reinterpret_cast<uintptr_t>(mapping);
  scattered_.emplace(start + bytes, start);
  return start + kFrontGuard;
}

bool AddressSpace::give_addresses(uintptr_t start, uint64_t bytes) {
  if (reserved_ == 0) {
    scattered_.erase(start - kFrontGuard + bytes);
    return munmap(as_pointer(start - kFrontGuard), bytes) == 0;
  }
  // If the old pages cannot be dropped, the range is not fit to give out again.
  if (map_inaccessible(as_pointer(start), bytes, MAP_FIXED) == MAP_FAILED) return false;
  unmapped_.give(start, bytes);
  return true;
}

}  // namespace lockstep::driver
