#pragma once

#include <cuda.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "base/refusal.h"

namespace lockstep::driver {

/// A number that no other object of the process has had, and that no special handle has.
inline uint64_t unique_id() {
  static std::atomic<uint64_t> next = 0x100;
  return next++;
}

/// The objects that the program holds handles to. A handle is never reused, so a stale one is refused.
template <class Handle, class Object, CUresult kUnknown = CUDA_ERROR_INVALID_HANDLE>
class Handles {
 public:
  /// The object lives until it is removed, alone or with all of its owner's.
  Handle add(std::shared_ptr<Object> object, const void* owner) {
    return add(reinterpret_cast<Handle>(unique_id()), std::move(object), owner);
  }

  /// For a handle that means something to kernels.
  Handle add(Handle handle, std::shared_ptr<Object> object, const void* owner) {
    const std::scoped_lock lock(mutex_);
    entries_.emplace(handle, Entry{std::move(object), owner});
    return handle;
  }

  std::shared_ptr<Object> find(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(handle);
    require(found != entries_.end(), kUnknown);
    return found->second.object;
  }

  bool contains(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    return entries_.contains(handle);
  }

  /// The result keeps the object alive.
  std::shared_ptr<Object> remove(Handle handle) {
    const std::scoped_lock lock(mutex_);
    auto entry = entries_.extract(handle);
    require(!entry.empty(), kUnknown);
    return std::move(entry.mapped().object);
  }

  void remove_all_of(const void* owner) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.owner == owner; });
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
  }

 private:
  struct Entry {
    std::shared_ptr<Object> object;
    const void* owner;
  };

  mutable std::mutex mutex_;
  std::unordered_map<Handle, Entry> entries_;
};

}  // namespace lockstep::driver
