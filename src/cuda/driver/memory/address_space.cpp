#include "cuda/driver/memory/address_space.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "base/refusal.h"
#include "platform/aliases.h"

namespace lockstep::driver {
namespace {

using abi::kReadablePadding;
using abi::round_up;

constexpr uint64_t kLargeBlock = uint64_t{1} << 20;
constexpr uint64_t kChunk = 2 * kHugePage;
constexpr uint64_t kChunkInterior = kChunk - 2 * kReadablePadding;

/// Stencils often read a row beyond a large array and discard it, which a GPU lets pass.
constexpr uint64_t kLargePadding = 16 * kReadablePadding;

/// Successive large blocks start this much further into their first huge page, so that equal indices into
/// different arrays fall in different sets of each cache.
constexpr uint64_t kStagger = 4096 + AddressSpace::kAlignment;
constexpr unsigned kStaggerPositions = 29;

/// A GPU lays large blocks one after another in ranges of this size, so the newest has nothing after it unless it fills
/// one.
constexpr uint64_t kGpuRange = uint64_t{32} << 20;

std::byte* as_pointer(uintptr_t address) { return reinterpret_cast<std::byte*>(address); }

Zone zone_for(AddressSpace::Use use) {
  using enum AddressSpace::Use;
  if (use == Pinned || use == Managed || use == ManagedVariables) return Zone::Open;
  return use == Variables || use == Descriptor ? Zone::Variables : Zone::Buffers;
}

}  // namespace

Block AddressSpace::allocate(uint64_t size, Use use, int device) {
  if (size > capacity_) return nullptr;
  size = round_up(std::max<uint64_t>(size, 1), kAlignment);
  if (sparse_) return allocate_sparsely(size);
  if (size >= kLargeBlock) return allocate_large(size, use);
  Block block = allocate_small(size, use, device);
  if (block && (use == Use::Managed || use == Use::Variables || use == Use::ManagedVariables))
    std::memset(abi::backing(block.get()), 0, size);
  return block;
}

Block AddressSpace::reserve(uint64_t size) {
  if (sparse_) return {Block(), as_pointer(sparse_->take(size).value_or(0))};
  Block addresses = map_for_kernels(Zone::Buffers, size, kHugePage);
  return addresses && set_accessible(addresses.get(), size, false) ? addresses : nullptr;
}

Block AddressSpace::allocate_unmapped(uint64_t size) {
  return count_as_mapped(size, [&] { return map_for_aliasing(size); });
}

Block AddressSpace::allocate_in_file(const SharedFile& file) {
  return count_as_mapped(file.size(), [&] { return file.map(); });
}

Block AddressSpace::count_as_mapped(uint64_t size, const std::function<Block()>& map) {
  std::unique_lock lock(mutex_);
  const Block pages = size <= capacity_ - mapped_ ? map() : nullptr;
  if (!pages) return nullptr;
  mapped_ += size;
  lock.unlock();
  return {pages.get(), [this, size, pages](std::byte*) {
            const std::scoped_lock release_lock(mutex_);
            mapped_ -= size;
          }};
}

void AddressSpace::move_to_file(abi::Range block, SharedFile::Label label) {
  const std::scoped_lock lock(mutex_);
  if (find_file(block)) return;
  if (sparse_ && !sparse_->keeps_pages_apart())
    refuse_unsupported("under check, exporting memory after thousands of allocations");
  abi::Range pages = pages_of(block);
  for (const auto& [key, chunks] : chunks_) {
    for (const auto& [interior, mapping] : chunks.mappings) {
      if (block.start - interior < kChunkInterior) pages = {interior - kReadablePadding, kChunk};
    }
  }
  const std::shared_ptr<SharedFile> file = SharedFile::create(pages.size, label);
  file->take_over(pages);
  files_[pages.start] = {pages, file};
}

std::optional<AddressSpace::InFile> AddressSpace::file_holding(abi::Range block) const {
  const std::scoped_lock lock(mutex_);
  const InFile* const found = find_file(block);
  return found ? std::optional(*found) : std::nullopt;
}

const AddressSpace::InFile* AddressSpace::find_file(abi::Range block) const {
  const auto next = files_.upper_bound(block.start);
  return next != files_.begin() && std::prev(next)->second.pages.contains(block.start) ? &std::prev(next)->second
                                                                                       : nullptr;
}

void AddressSpace::forget_file(abi::Range block) {
  if (const InFile* const found = find_file(block)) files_.erase(uintptr_t{found->pages.start});
}

std::optional<abi::Range> AddressSpace::take_overrun() {
  if (!has_had_tripwires_.load(std::memory_order_relaxed)) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  const auto tripped = std::ranges::find_if(tripwires_, [](const auto& each) { return each.second.is_tripped(); });
  if (tripped == tripwires_.end()) return std::nullopt;
  return tripwires_.extract(tripped).mapped().block();
}

uint64_t AddressSpace::free_bytes() const {
  const std::scoped_lock lock(mutex_);
  return capacity_ - mapped_;
}

Block AddressSpace::allocate_small(uint64_t size, Use use, int device) {
  std::unique_lock lock(mutex_);
  Chunks& chunks = chunks_[{use, device}];
  if (chunks.closed && !set_accessible(chunks.closed, kChunk, true)) return nullptr;
  chunks.closed = nullptr;
  std::optional<uintptr_t> start = chunks.unused.take(size);
  if (!start) {
    Block chunk = map(kChunk, use);
    if (!chunk) return nullptr;
    const uintptr_t interior = reinterpret_cast<uintptr_t>(chunk.get()) + kReadablePadding;
    chunks.mappings.emplace(interior, std::move(chunk));
    chunks.unused.give(interior, kChunkInterior);
    start = chunks.unused.take(size);
  }
  chunks.reach = std::max(chunks.reach, *start + size - std::prev(chunks.mappings.upper_bound(*start))->first);
  lock.unlock();
  return {as_pointer(*start), [=, this, &chunks](std::byte*) { release_small(*start, size, use, chunks); }};
}

void AddressSpace::release_small(uintptr_t start, uint64_t size, Use use, Chunks& chunks) {
  const std::scoped_lock lock(mutex_);
  if (chunks.unused.give(start, size) != kChunkInterior) return;
  // The last chunk stays, or a loop that allocates and frees would map it each time. A GPU gives it up, so it faults
  // until it is needed, and then holds zeros.
  if (chunks.mappings.size() > 1 || find_file({start, size})) {
    forget_file({start, size});
    chunks.mappings.erase(chunks.unused.remove(start));
    mapped_ -= kChunk;
  } else if (zone_for(use) == Zone::Open || use == Use::Buffer) {
    chunks.closed = chunks.mappings.begin()->second.get();
    std::memset(abi::backing(chunks.closed) + kReadablePadding, 0, std::exchange(chunks.reach, 0));
    set_accessible(chunks.closed, kChunk, false);
  }
}

Block AddressSpace::allocate_large(uint64_t size, Use use) {
  std::unique_lock lock(mutex_);
  const uint64_t offset = kLargePadding + large_blocks_made_++ % kStaggerPositions * kStagger;
  const uint64_t padded = offset + size + kLargePadding;
  Block mapping = map(padded, use);
  if (!mapping) return nullptr;
  std::byte* const start = mapping.get() + offset;
  const abi::Range block = {reinterpret_cast<uintptr_t>(start), size};
  const uint64_t on_gpu = round_up(size, kHugePage);
  tripwires_.erase(use);
  if ((use == Use::Buffer || use == Use::Managed) && on_gpu > kHugePage && on_gpu % kGpuRange != 0 &&
      offset + on_gpu + Tripwire::kBytes <= round_up(padded, kHugePage)) {
    tripwires_.try_emplace(use, block, start + on_gpu);
    has_had_tripwires_ = true;
  }
  lock.unlock();
  return {start, [=, this, mapping = std::move(mapping)](std::byte*) mutable {
            std::unique_lock release_lock(mutex_);
            std::erase_if(tripwires_, [&](const auto& each) { return each.second.block().start == block.start; });
            forget_file(block);
            mapped_ -= padded;
            release_lock.unlock();
            mapping = nullptr;
          }};
}

Block AddressSpace::allocate_sparsely(uint64_t size) {
  std::unique_lock lock(mutex_);
  const std::optional<uintptr_t> start = size <= capacity_ - mapped_ ? sparse_->take(size) : std::nullopt;
  if (!start) return nullptr;
  mapped_ += size;
  lock.unlock();
  return {as_pointer(*start), [=, this](std::byte*) {
            sparse_->discard(*start, size);
            const std::scoped_lock release_lock(mutex_);
            if (const InFile* const place = find_file({*start, size})) {
              end_alias(place->pages);
              protect(place->pages, Protection::ReadAndWrite);
              forget_file({*start, size});
            }
            mapped_ -= size;
          }};
}

Block AddressSpace::map(uint64_t size, Use use) {
  if (size > capacity_ - mapped_) return nullptr;
  // A mapping is whole huge pages, as on a GPU, and an inaccessible one follows it.
  Block mapping = map_for_kernels(zone_for(use), round_up(size, kHugePage), kHugePage);
  if (!mapping) return nullptr;
  mapped_ += size;
  // A last huge page that is mostly unused would waste memory.
  prefer_huge_pages(mapping.get(), (size + kHugePage / 4) / kHugePage * kHugePage);
  return mapping;
}

}  // namespace lockstep::driver
