#include "cuda/driver/memory/pool.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "abi/rounding.h"
#include "base/refusal.h"
#include "cuda/driver/device.h"

namespace lockstep::driver {
namespace {

std::atomic<uint64_t> synchronizations = 0;

}  // namespace

Pool::Share::Share(std::shared_ptr<Pool> owner, CUmemoryPool handle, uint64_t size)
    : handle(handle), pool(std::move(owner)), size_(size) {
  Pool& accounts = *pool;
  const auto held = accounts.lock();
  const uint64_t needed = abi::round_up(accounts.used_ + size, kChunk);
  require(needed - kChunk < accounts.limit_, CUDA_ERROR_OUT_OF_MEMORY);
  accounts.used_ += size;
  accounts.most_used_ = std::max(accounts.most_used_, accounts.used_);
  accounts.reserved_ = std::max(accounts.reserved_, needed);
  accounts.most_reserved_ = std::max(accounts.most_reserved_, accounts.reserved_);
}

void Pool::Share::end() {
  const auto held = pool->lock();
  pool->used_ -= std::exchange(size_, 0);
}

void Pool::note_synchronization() { synchronizations.fetch_add(1, std::memory_order_relaxed); }

std::unique_lock<std::mutex> Pool::lock() {
  std::unique_lock held(mutex_);
  if (const uint64_t count = synchronizations; std::exchange(synchronizations_seen_, count) != count)
    shrink_to(release_threshold_ / kChunk * kChunk);
  return held;
}

void Pool::shrink_to(uint64_t bytes) {
  if (bytes < reserved_) reserved_ = abi::round_up(std::max(used_, bytes), kChunk);
}

void Pool::trim_to(uint64_t bytes) {
  const auto held = lock();
  shrink_to(bytes);
}

template <class Use>
void Pool::with_attribute(CUmemPool_attribute attribute, const Use& use) {
  const auto held = lock();
  switch (attribute) {
    case CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES:
      return use(reuse_policies_[attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES]);
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return use(release_threshold_);
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT: return use(reserved_);
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT: return use(used_);
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH: return use(most_reserved_);
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH: return use(most_used_);
  }
  refuse(CUDA_ERROR_INVALID_VALUE);
}

void Pool::get(CUmemPool_attribute attribute, void* value) {
  require(value != nullptr);
  with_attribute(attribute, [&](const auto& field) { std::memcpy(value, &field, sizeof field); });
}

void Pool::set(CUmemPool_attribute attribute, const void* value) {
  require(value != nullptr);
  require(attribute != CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT && attribute != CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
  if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH || attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH) {
    // A high-water mark can only be reset.
    require(*static_cast<const uint64_t*>(value) == 0);
    return with_attribute(attribute,
                          [&](auto& field) { field = attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH ? used_ : reserved_; });
  }
  with_attribute(attribute, [&](auto& field) { std::memcpy(&field, value, sizeof field); });
}

uint32_t with_access(uint32_t readers, CUdevice home, std::span<const CUmemAccessDesc> rights) {
  for (const auto& [location, flags] : rights) {
    require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    device(location.id);
    const bool grants = flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    // A GPU's pool cannot give access for reading only.
    require(flags != CU_MEM_ACCESS_FLAGS_PROT_READ, CUDA_ERROR_NOT_SUPPORTED);
    require(grants || flags == CU_MEM_ACCESS_FLAGS_PROT_NONE);
    require(grants || location.id != home, CUDA_ERROR_INVALID_DEVICE);
    readers = (readers & ~(1U << location.id)) | uint32_t{grants} << location.id;
  }
  return readers;
}

}  // namespace lockstep::driver
