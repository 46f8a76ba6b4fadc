#include "platform/sparse_range.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "abi/rounding.h"
#include "base/error.h"

namespace lockstep {
namespace {

constexpr uint64_t kPage = 4096, kAlignment = 512, kHugePage = 2 << 20;

/// Each distant piece costs page tables, so a program with very many gets narrower gaps.
uint64_t gap_after(uint64_t pieces) {
  if (pieces < 1024) return uint64_t{4} << 30;
  return pieces < 8192 ? uint64_t{1} << 20 : kAlignment;
}

using abi::round_up;

}  // namespace

SparseRange::SparseRange(uintptr_t start, uint64_t size) : start_(start), end_(start + size), next_(start) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(reinterpret_cast<void*>(start), size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
    fail(Blame::User, "cannot reserve {} TiB of address space for checking ({}); is `ulimit -v` set?", size >> 40,
         std::strerror(errno));
  }
  madvise(reinterpret_cast<void*>(start), size, MADV_DONTDUMP);
  madvise(reinterpret_cast<void*>(start), size, MADV_NOHUGEPAGE);
}

std::optional<uintptr_t> SparseRange::take(uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const uint64_t gap = std::max(gap_after(pieces_), size);
  if (gap > (end_ - next_) / 4) return std::nullopt;
  ++pieces_;
  const uintptr_t start = round_up(next_ + gap, size < kPage ? kAlignment : kPage);
  next_ = start + size + gap;
  for (uint64_t page = start / kPage; size < kPage && page * kPage < start + size; ++page) ++small_pieces_in_[page];
  // Each such piece costs two of the mappings that Linux allows a process.
  if (size >= 2 * kHugePage) madvise(reinterpret_cast<void*>(start), round_up(size, kPage), MADV_HUGEPAGE);
  return start;
}

bool SparseRange::keeps_pages_apart() {
  const std::scoped_lock lock(mutex_);
  return gap_after(pieces_) >= kPage;
}

void SparseRange::discard(uintptr_t start, uint64_t size) {
  if (size >= kPage) return void(madvise(reinterpret_cast<void*>(start), round_up(size, kPage), MADV_DONTNEED));
  const std::scoped_lock lock(mutex_);
  for (uint64_t page = start / kPage; page * kPage < start + size; ++page) {
    if (--small_pieces_in_[page] != 0) continue;
    small_pieces_in_.erase(page);
    madvise(reinterpret_cast<void*>(page * kPage), kPage, MADV_DONTNEED);
  }
}

}  // namespace lockstep
