#include "launch/services/device_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "base/free_ranges.h"
#include "base/immortal.h"

namespace lockstep::launch {
namespace {

constexpr size_t kAlignment = 16;

class Heap {
 public:
  void* allocate(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes > capacity_ || (!mapping_ && !map())) return nullptr;
    const size_t size = abi::round_up(std::max<size_t>(bytes, 1), kAlignment);
    const std::optional<uintptr_t> start = free_.take(size);
    if (!start) return nullptr;
    sizes_.emplace(*start, size);
    return reinterpret_cast<void*>(*start);
  }

  bool release(void* pointer) {
    const std::scoped_lock lock(mutex_);
    const auto block = sizes_.extract(reinterpret_cast<uintptr_t>(pointer));
    if (block) free_.give(block.key(), block.mapped());
    return !block.empty();
  }

  bool contains(uintptr_t address) {
    const std::scoped_lock lock(mutex_);
    return mapping_ && address - reinterpret_cast<uintptr_t>(mapping_) < mapped_bytes();
  }

  bool resize(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (!mapping_) capacity_ = bytes;
    return capacity_ == bytes;
  }

  void reset() {
    const std::scoped_lock lock(mutex_);
    if (mapping_) munmap(mapping_, mapped_bytes());
    mapping_ = nullptr;
    free_ = {};
    sizes_.clear();
  }

 private:
  size_t mapped_bytes() const { return capacity_ + 2 * abi::kReadablePadding; }

  bool map() {
    void* const mapping =
        mmap(nullptr, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return false;
    mapping_ = mapping;
    free_.give(reinterpret_cast<uintptr_t>(mapping) + abi::kReadablePadding, capacity_);
    return true;
  }

  std::mutex mutex_;
  size_t capacity_ = size_t{8} << 20;
  void* mapping_ = nullptr;
  FreeRanges free_;
  std::unordered_map<uintptr_t, size_t> sizes_;
};

}  // namespace

void* device_malloc(size_t bytes) { return immortal<Heap>().allocate(bytes); }
bool device_free(void* pointer) { return !pointer || immortal<Heap>().release(pointer); }
bool is_in_device_heap(uintptr_t address) { return immortal<Heap>().contains(address); }
bool resize_device_heap(size_t bytes) { return immortal<Heap>().resize(bytes); }
void reset_device_heap() { immortal<Heap>().reset(); }

}  // namespace lockstep::launch
