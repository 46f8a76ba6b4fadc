#include "launch/block_memory.h"

#include <atomic>
#include <new>

#include "abi/guards.h"
#include "abi/warp_scratch.h"

namespace lockstep::launch {
namespace {

constexpr size_t kGap = size_t{64} << 20;
/// A part with a gap costs one of the 65,530 mappings that Linux allows a process. Those without merge.
constexpr size_t kBlocksWithGaps = 256;

/// A multiple of any page size.
constexpr size_t kGranule = 64 * 1024;
/// Shifts the parts against each other, so that their first bytes do not compete for the same cache sets.
constexpr size_t kStagger = 1344;
constexpr size_t kCacheWay = 4096;
constexpr size_t kPadding = abi::kReadablePadding + kCacheWay;
static_assert(BlockMemory::Frames * kStagger <= kCacheWay && kPadding % kCacheWay == 0);

/// Local memory may be interleaved among this many lanes, which multiplies its slack.
constexpr size_t kMostLanes = 64;

std::atomic<size_t> blocks_alive = 0;

/// Keeps the memory of a block of each code mapped between a thread's launches. It stays valid, and empty, once the
/// thread is exiting, as static destructors may still launch kernels then.
struct SpareMemory {
  ~SpareMemory() {
    while (count > 0) delete memories[--count];
    closed = true;
  }
  static thread_local std::array<BlockMemory*, 2> memories;
  static thread_local size_t count;
  static thread_local bool closed;
};
thread_local std::array<BlockMemory*, 2> SpareMemory::memories{};
thread_local size_t SpareMemory::count = 0;
thread_local bool SpareMemory::closed = false;

}  // namespace

std::unique_ptr<BlockMemory> take_memory() {
  static thread_local const SpareMemory owner;
  if (SpareMemory::count == 0) return std::make_unique<BlockMemory>();
  return std::unique_ptr<BlockMemory>(SpareMemory::memories[--SpareMemory::count]);
}

void keep_spare(std::unique_ptr<BlockMemory> memory) {
  if (SpareMemory::closed) return;
  // The last is the first to be taken again, and a cluster's window comes last.
  if (SpareMemory::count == SpareMemory::memories.size()) delete SpareMemory::memories[--SpareMemory::count];
  SpareMemory::memories[SpareMemory::count++] = memory.release();
}

BlockMemory::BlockMemory() : gap_(blocks_alive++ < kBlocksWithGaps ? kGap : 0) {}
BlockMemory::~BlockMemory() { --blocks_alive; }

BlockMemory::Area BlockMemory::map(Zone zone, size_t below, size_t bytes, size_t above) const {
  below = abi::round_up(below + kPadding, kCacheWay);
  auto mapping = map_for_kernels(zone, abi::round_up(below + bytes + above + kPadding, kGranule), gap_);
  if (!mapping) throw std::bad_alloc();
  return {mapping.get() + below, bytes, mapping};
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
  if (part == Frames) {
    // No pointer of the program's leads there.
    area = allocate(bytes);
  } else if (part == Shared) {
    area = map(Zone::Shared, abi::WarpScratch::kDepth, bytes, abi::kSharedGranule);
  } else if (bytes != 0) {
    area = map(Zone::Local, abi::kLeastStack * kMostLanes, bytes, abi::kAboveStack * kMostLanes);
  } else {
    // Most kernels have no local memory. Nothing is mapped at the start of a zone.
    area.base = reinterpret_cast<std::byte*>(abi::kBlockZone.start);
  }
  area.base += part * kStagger;
}

}  // namespace lockstep::launch
