#include "driver/pool.h"

#include <algorithm>
#include <cstring>

#include "support/refusal.h"

namespace lockstep::driver {

Block Pool::allocate(uint64_t size) {
  std::unique_lock lock(mutex_);
  Block block = size <= limit_ - used_ ? memory_.allocate(size, AddressSpace::Use::Pool) : nullptr;
  if (!block) return nullptr;
  used_ += size;
  most_used_ = std::max(most_used_, used_);
  most_reserved_ = std::max(most_reserved_, used_);
  lock.unlock();
  return {block.get(), [block, size, pool = shared_from_this()](std::byte*) {
            const std::scoped_lock release_lock(pool->mutex_);
            pool->used_ -= size;
          }};
}

template <class Use>
void Pool::with_attribute(CUmemPool_attribute attribute, const Use& use) {
  const std::scoped_lock lock(mutex_);
  switch (attribute) {
    case CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES:
      return use(reuse_policies_[attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES]);
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return use(release_threshold_);
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT:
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
    return with_attribute(attribute, [&](auto& field) { field = used_; });
  }
  with_attribute(attribute, [&](auto& field) { std::memcpy(&field, value, sizeof field); });
}

}  // namespace lockstep::driver
