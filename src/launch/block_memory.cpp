#include "launch/block_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <new>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "abi/warp_scratch.h"
#include "platform/host_memory.h"

namespace lockstep::launch {
namespace {

constexpr size_t kOffsetReach = size_t{1} << 31;
/// A guarded part costs two of the 65,530 mappings that Linux allows a process. Those without guards merge.
constexpr size_t kGuardedBlocks = 5000;
/// Under a limit on addresses, guards take at most an eighth of it.
constexpr size_t kGuardedBlocksUnderLimit = 128, kGuardsInLimit = kGuardedBlocksUnderLimit * 4 * 8;

/// A multiple of any page size.
constexpr size_t kGranule = 64 * 1024;
/// Shifts the parts against each other, so that their first bytes do not compete for the same cache sets.
constexpr size_t kStagger = 1344;
constexpr size_t kCacheWay = 4096;
constexpr size_t kPadding = abi::kReadablePadding + kCacheWay;
static_assert(BlockMemory::Frames * kStagger <= kCacheWay && kPadding % kCacheWay == 0);

std::atomic<size_t> blocks_alive = 0;

size_t guard_for(size_t other_blocks) {
  const std::optional<uint64_t> limit = address_space_limit();
  if (other_blocks >= (limit ? kGuardedBlocksUnderLimit : kGuardedBlocks)) return 0;
  return limit ? std::min(kOffsetReach, abi::round_up(*limit / kGuardsInLimit, kGranule)) : kOffsetReach;
}

}  // namespace

BlockMemory::BlockMemory() : guard_(guard_for(blocks_alive++)) {}
BlockMemory::~BlockMemory() { --blocks_alive; }

BlockMemory::Area BlockMemory::map(size_t below, size_t bytes) const {
  // Most kernels have no local memory, which then costs no mapping of its own.
  const bool stays_closed = below + bytes == 0 && guard_ != 0;
  below = abi::round_up(below + kPadding, kCacheWay);
  const size_t open = abi::round_up(below + bytes + (guard_ != 0 ? kGranule : kPadding), kGranule);
  const size_t size = open + 2 * guard_;
  void* const mapping = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  std::byte* const start = static_cast<std::byte*>(mapping) + guard_;
  Area area = {start + below, bytes, {mapping, [size](void* at) { munmap(at, size); }}};
  if (!stays_closed && mprotect(start, open, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return area;
}

BlockMemory::Area BlockMemory::allocate(size_t bytes) {
  void* const start = operator new(bytes + 2 * kPadding, std::align_val_t{kCacheWay});
  return {static_cast<std::byte*>(start) + kPadding, bytes, {start, [](void* at) {
                                                               operator delete(at, std::align_val_t{kCacheWay});
                                                             }}};
}

void BlockMemory::grow(Part part, size_t bytes) {
  Area& area = areas_[part];
  area = {};
  // No offset of the program's own is ever added to the frames' base, so they need no guards.
  area = part == Frames ? allocate(bytes) : map(part == Shared ? abi::WarpScratch::kDepth : 0, bytes);
  area.base += part * kStagger;
}

}  // namespace lockstep::launch
