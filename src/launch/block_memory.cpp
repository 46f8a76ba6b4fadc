#include "launch/block_memory.h"

#include <sys/mman.h>

#include <new>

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

}  // namespace

BlockMemory::BlockMemory() {
  void* mapping = mmap(nullptr, kReservation, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  reservation_ = static_cast<std::byte*>(mapping);
}

BlockMemory::~BlockMemory() { munmap(reservation_, kReservation); }

std::byte* BlockMemory::provide(Part part, size_t bytes) {
  std::byte* start = reservation_ + (part + 1) * kOffsetReach;
  if (bytes > usable_[part]) {
    if (mprotect(start - kMargin, bytes + 2 * kMargin, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    usable_[part] = bytes;
  }
  return start + part * kStagger;
}

}  // namespace lockstep::launch
