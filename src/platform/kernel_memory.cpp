#include "platform/kernel_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "abi/guards.h"
#include "base/free_ranges.h"
#include "base/immortal.h"
#include "platform/addresses.h"

namespace lockstep {
namespace {

constexpr std::array kZones = {abi::kBlockZone, abi::kOpenZone, abi::kDeviceZone};
constexpr abi::Range half_of(abi::Range zone, unsigned half) {
  return {zone.start + half * zone.size / 2, zone.size / 2};
}
/// By Zone.
constexpr std::array kParts = {half_of(abi::kBlockZone, 0), half_of(abi::kBlockZone, 1), abi::kOpenZone,
                               half_of(abi::kDeviceZone, 0), half_of(abi::kDeviceZone, 1)};
/// Unused at each end of a zone, so that no 32-bit offset leads out of it.
constexpr uint64_t kMargin = uint64_t{1} << 32;
constexpr int kUsable = PROT_READ | PROT_WRITE, kUncommitted = MAP_ANONYMOUS | MAP_NORESERVE;

DeviceMemory device_memory = DeviceMemory::Hidden;

void* as_pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

/// The zones are not reserved: they are far from where the system maps things, and `ulimit -v` would count them.
bool map_at(uintptr_t address, uint64_t bytes, int protection, int sharing) {
  void* const mapping =
      mmap(as_pointer(address), bytes, protection, sharing | kUncommitted | MAP_FIXED_NOREPLACE, -1, 0);
  if (mapping == as_pointer(address)) return true;
  if (mapping != MAP_FAILED) munmap(mapping, bytes);
  return false;
}

/// A debugger may read what the process itself may not.
bool map_with_alias(uintptr_t address, uint64_t bytes) {
  void* const backing = as_pointer(abi::backing(address));
  if (!map_at(abi::backing(address), bytes, kUsable, MAP_SHARED)) return false;
  if (mremap(backing, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, as_pointer(address)) != MAP_FAILED)
    mprotect(as_pointer(address), bytes, PROT_NONE);
  return true;
}

class Mappings {
 public:
  Mappings() {
    for (size_t zone = 0; zone < kParts.size(); ++zone)
      unused_[zone].give(kParts[zone].start + kMargin, kParts[zone].size - 2 * kMargin);
  }

  std::shared_ptr<std::byte> in_zone(Zone zone, uint64_t bytes, uint64_t gap) {
    FreeRanges& unused = unused_[static_cast<size_t>(zone)];
    std::unique_lock lock(mutex_);
    const std::optional<uintptr_t> start = unused.take(bytes + gap);
    if (!start) return nullptr;
    const bool has_alias = zone >= Zone::Buffers && device_memory == DeviceMemory::Traceable;
    if (!(has_alias ? map_with_alias(*start, bytes) : map_at(abi::backing(*start), bytes, kUsable, MAP_PRIVATE))) {
      unused.give(*start, bytes + gap);
      return nullptr;
    }
    lock.unlock();
    return {static_cast<std::byte*>(as_pointer(*start)), [=, this, &unused](std::byte* pointer) {
              if (has_alias) munmap(pointer, bytes);
              if (munmap(abi::backing(pointer), bytes) != 0) return;
              const std::scoped_lock release_lock(mutex_);
              unused.give(*start, bytes + gap);
            }};
  }

  std::shared_ptr<std::byte> anywhere(uint64_t bytes) {
    constexpr uint64_t kGap = abi::kSharedMargin;
    const uint64_t size = bytes + 2 * kGap;
    void* const mapping = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | kUncommitted, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    const abi::Range range = {reinterpret_cast<uintptr_t>(mapping), size};
    std::shared_ptr<std::byte> start(static_cast<std::byte*>(mapping) + kGap, [=, this](std::byte*) {
      const std::scoped_lock lock(mutex_);
      scattered_.erase(range.end());
      munmap(mapping, size);
    });
    if (!set_accessible(start.get(), bytes, true)) return nullptr;
    const std::scoped_lock lock(mutex_);
    scattered_.emplace(range.end(), range);
    return start;
  }

  abi::Range scattered_at(uintptr_t address) {
    const std::scoped_lock lock(mutex_);
    const auto next = scattered_.upper_bound(address);
    return next != scattered_.end() && next->second.contains(address) ? next->second : abi::Range();
  }

 private:
  std::mutex mutex_;
  std::array<FreeRanges, kParts.size()> unused_;
  /// By their ends.
  std::map<uintptr_t, abi::Range> scattered_;
};

}  // namespace

bool has_zones() {
  static const bool answer = std::ranges::all_of(kZones, [](const abi::Range& zone) {
    const uintptr_t start = abi::backing(zone.start);
    return map_at(start, 1, PROT_NONE, MAP_PRIVATE) && munmap(as_pointer(start), 1) == 0;
  });
  return answer;
}

void set_device_memory(DeviceMemory how) { device_memory = how; }

std::shared_ptr<std::byte> map_for_kernels(Zone zone, uint64_t bytes, uint64_t gap) {
  if (!has_zones()) return immortal<Mappings>().anywhere(bytes);
  if (zone >= Zone::Buffers && device_memory == DeviceMemory::Open) zone = Zone::Open;
  return immortal<Mappings>().in_zone(zone, bytes, gap);
}

void prefer_huge_pages(std::byte* start, uint64_t bytes) { madvise(abi::backing(start), bytes, MADV_HUGEPAGE); }

bool set_accessible(std::byte* start, uint64_t bytes, bool accessible) {
  return mprotect(abi::backing(start), bytes, accessible ? kUsable : PROT_NONE) == 0;
}

abi::Range kernel_memory_at(uintptr_t address) {
  if (!has_zones()) return immortal<Mappings>().scattered_at(address);
  const auto* const zone = std::ranges::find_if(kZones, [&](const abi::Range& each) { return each.contains(address); });
  return zone == kZones.end() ? abi::Range() : *zone;
}

abi::Range pages_of(abi::Range bytes) {
  const uint64_t page = page_size(), start = bytes.start / page * page;
  return {start, abi::round_up(bytes.end() - start, page)};
}

bool is_mapped(abi::Range bytes) {
  const abi::Range pages = pages_of(bytes);
  return msync(as_pointer(pages.start), pages.size, MS_ASYNC) == 0;
}

}  // namespace lockstep
