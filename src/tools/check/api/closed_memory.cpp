#include "tools/check/api/closed_memory.h"

#include <utility>

#include "platform/kernel_memory.h"
#include "platform/ranks.h"

namespace lockstep::check {
namespace {

/// About a tenth of a second, where a call costs as much as that many pages.
constexpr int64_t kBudget = 1 << 22, kPagesPerCall = 256, kPageBytes = 4096;

}  // namespace

// MPI reads device memory for the host.
ClosedMemory::ClosedMemory(SparseRange& addresses)
    : addresses_(addresses), budget_(mpi_rank() || may_call_mpi_directly() ? 0 : kBudget) {}

void ClosedMemory::add(uintptr_t start, uint64_t size) {
  if (budget_ <= 0 || !addresses_.keeps_pages_apart()) return;
  sizes_[start] = size;
  if (is_closed_) set_accessible(start, size, false);
}

void ClosedMemory::remove(uintptr_t start, uint64_t size) {
  for (auto each = sizes_.lower_bound(start); each != sizes_.end() && each->first - start < size;) {
    if (is_closed_) set_accessible(each->first, each->second, true);
    each = sizes_.erase(each);
  }
}

void ClosedMemory::note_submitter() {
  // One thread's wait says nothing of the work that another submits meanwhile.
  const std::thread::id before = std::exchange(submitter_, std::this_thread::get_id());
  if (before != std::thread::id() && before != submitter_) stop();
}

void ClosedMemory::close() {
  if (budget_ <= 0) return stop();
  if (submitter_ != std::this_thread::get_id() || std::exchange(is_closed_, true)) return;
  for (const auto& [start, size] : sizes_) set_accessible(start, size, false);
}

void ClosedMemory::open() {
  if (!std::exchange(is_closed_, false)) return;
  for (const auto& [start, size] : sizes_) set_accessible(start, size, true);
}

void ClosedMemory::stop() {
  open();
  sizes_.clear();
  budget_ = 0;
}

void ClosedMemory::set_accessible(uintptr_t start, uint64_t size, bool accessible) {
  const abi::Range pages = pages_of({start, size});
  lockstep::set_accessible(reinterpret_cast<std::byte*>(pages.start), pages.size, accessible);
  budget_ -= kPagesPerCall + static_cast<int64_t>(pages.size) / kPageBytes;
}

}  // namespace lockstep::check
