#include "launch/block_memory.h"

#include <sys/mman.h>

#include <new>

#include "abi/dim3.h"
#include "abi/memory.h"

namespace lockstep::launch {
namespace {

constexpr size_t kOffsetReach = size_t{1} << 31;
constexpr size_t kReservation = (BlockMemory::kParts + 1) * kOffsetReach;
/// Shifts the parts against each other, so that their first bytes do not compete for the same cache sets.
constexpr size_t kStagger = 1344;
/// A multiple of any page size.
constexpr size_t kMargin = 64 * 1024;
static_assert(abi::kReadablePadding + BlockMemory::kParts * kStagger <= kMargin);

bool open(std::byte* start, size_t bytes) {
  return mprotect(start - kMargin, bytes + 2 * kMargin, PROT_READ | PROT_WRITE) == 0;
}

}  // namespace

std::byte* BlockMemory::start_of(Part part) const { return reservation_ + (part + 1) * kOffsetReach; }

BlockMemory::BlockMemory() {
  void* mapping = mmap(nullptr, kReservation, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  reservation_ = static_cast<std::byte*>(mapping);
  if (!open(start_of(Shared) + abi::kWarpScratchStart, size_t{abi::kWarpScratchBytes} * abi::kWarpSize)) {
    munmap(reservation_, kReservation);
    throw std::bad_alloc();
  }
}

BlockMemory::~BlockMemory() { munmap(reservation_, kReservation); }

std::byte* BlockMemory::provide(Part part, size_t bytes) {
  std::byte* start = start_of(part);
  if (bytes > usable_[part]) {
    if (!open(start, bytes)) throw std::bad_alloc();
    usable_[part] = bytes;
  }
  return start + part * kStagger;
}

}  // namespace lockstep::launch
