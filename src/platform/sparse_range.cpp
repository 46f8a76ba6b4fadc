#include "platform/sparse_range.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "abi/rounding.h"
#include "base/error.h"
#include "platform/addresses.h"

namespace lockstep {
namespace {

constexpr uint64_t kAlignment = 512, kHugePage = 2 << 20;

/// Each distant piece costs page tables, so a program with very many gets narrower gaps.
uint64_t gap_after(uint64_t pieces) {
  if (pieces < 1024) return uint64_t{4} << 30;
  return pieces < 8192 ? uint64_t{1} << 20 : kAlignment;
}

using abi::round_up;

}  // namespace

SparseRange::SparseRange(uintptr_t start, uint64_t size) : start_(start), end_(start + size), next_(start) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  void* const place = reinterpret_cast<void*>(start);
  if (mmap(place, size, PROT_READ | PROT_WRITE, flags, -1, 0) != place) {
    const char* const cause = std::strerror(errno);
    if (const unsigned needed = std::bit_width(end_ - 1), given = address_bits(); given < needed) {
      fail(Blame::Gap,
           "checking needs addresses of {} bits, and this system's Linux gives programs {}; use one that was built for "
           "48",
           needed, given);
    }
    fail(Blame::User, "cannot reserve {} TiB of address space for checking ({}); is `ulimit -v` set?", size >> 40,
         cause);
  }
  madvise(place, size, MADV_DONTDUMP);
  madvise(place, size, MADV_NOHUGEPAGE);
}

std::optional<uintptr_t> SparseRange::take(uint64_t size) {
  const uint64_t page_bytes = page_size();
  const std::scoped_lock lock(mutex_);
  const uint64_t gap = std::max(gap_after(pieces_), size);
  if (gap > (end_ - next_) / 4) return std::nullopt;
  ++pieces_;
  const uintptr_t start = round_up(next_ + gap, size < page_bytes ? kAlignment : page_bytes);
  next_ = start + size + gap;
  for (uint64_t page = start / page_bytes; size < page_bytes && page * page_bytes < start + size; ++page)
    ++small_pieces_in_[page];
  // Each such piece costs two of the mappings that Linux allows a process.
  if (size >= 2 * kHugePage) madvise(reinterpret_cast<void*>(start), round_up(size, page_bytes), MADV_HUGEPAGE);
  return start;
}

bool SparseRange::keeps_pages_apart() {
  const std::scoped_lock lock(mutex_);
  return gap_after(pieces_) >= page_size();
}

void SparseRange::discard(uintptr_t start, uint64_t size) {
  const uint64_t page_bytes = page_size();
  if (size >= page_bytes)
    return void(madvise(reinterpret_cast<void*>(start), round_up(size, page_bytes), MADV_DONTNEED));
  const std::scoped_lock lock(mutex_);
  for (uint64_t page = start / page_bytes; page * page_bytes < start + size; ++page) {
    if (--small_pieces_in_[page] != 0) continue;
    small_pieces_in_.erase(page);
    madvise(reinterpret_cast<void*>(page * page_bytes), page_bytes, MADV_DONTNEED);
  }
}

}  // namespace lockstep
