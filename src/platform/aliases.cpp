#include "platform/aliases.h"

#include <sys/mman.h>

namespace lockstep {
namespace {

constexpr int kUncommitted = MAP_ANONYMOUS | MAP_NORESERVE;

void* start_of(abi::Range range) { return reinterpret_cast<void*>(abi::backing(range.start)); }

}  // namespace

std::shared_ptr<std::byte> map_for_aliasing(uint64_t bytes) {
  void* const pages = mmap(nullptr, bytes, PROT_NONE, MAP_SHARED | kUncommitted, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { munmap(start, bytes); }};
}

bool alias(abi::Range range, std::byte* pages) {
  // With an old size of 0, the old mapping stays.
  return mremap(pages, 0, range.size, MREMAP_MAYMOVE | MREMAP_FIXED, start_of(range)) != MAP_FAILED;
}

void end_alias(abi::Range range) {
  if (mmap(start_of(range), range.size, PROT_NONE, MAP_PRIVATE | MAP_FIXED | kUncommitted, -1, 0) == MAP_FAILED)
    mprotect(start_of(range), range.size, PROT_NONE);
}

void protect(abi::Range range, Protection protection) {
  const int reads = protection == Protection::None ? PROT_NONE : PROT_READ;
  mprotect(start_of(range), range.size, reads | (protection == Protection::ReadAndWrite ? PROT_WRITE : PROT_NONE));
}

}  // namespace lockstep
