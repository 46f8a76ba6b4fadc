// The things that a pointer can point into, and what is known of their bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "abi/script.h"
#include "tools/check/memory/transfer_index.h"
#include "tools/check/order/history.h"
#include "tools/check/screen/marks.h"
#include "tools/observe/locations.h"

namespace lockstep::check {

enum class Storage {
  Device,
  Managed,
  Pinned,
  Registered,
  Variable,
  ManagedVariable,
  Constant,
  Heap,
  Array,
  Texture,
  Shared,
  DynamicShared,
  Local
};

/// A declaration, or a call that allocates. All the objects that it makes share one.
struct AllocationSite {
  Storage storage;
  std::string name;
  std::optional<StackId> stack;
  observe::Location location;
  /// Only of a tensor.
  const abi::TensorLabel* label = nullptr;
};

/// Which bytes of a word have a value, and where the others came from. Zero is a word that was never written.
struct WordState {
  uint16_t defined : kWordBytes = 0;
  uint16_t origin : abi::kOriginBits = 0;
};

/// Whole pages of zeros cost nothing until they are written.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(size_t count) : items_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!items_) throw std::bad_alloc();
  }

  T* get() const { return items_.get(); }
  T& operator[](size_t index) const { return items_.get()[index]; }

 private:
  std::unique_ptr<T, decltype([](T* items) { std::free(items); })> items_;
};

struct Object {
  const AllocationSite* allocation_site = nullptr;
  uintptr_t start = 0;
  uint64_t size = 0;

  /// Null where no race is possible.
  ZeroedArray<History> histories;
  Epoch last_access = 0;
  /// The latest few, and all before those that may still race.
  std::vector<Transfer> transfers;
  TransferIndex older_transfers;
  /// Threads poll it or use atomics on it, so their `volatile` stores to it are signals.
  bool carries_signals = false;
  Marks marks;

  /// Null if all is defined, or if the host can write it unseen.
  ZeroedArray<WordState> states;
  /// For a filled one, whether each word is known to have been written, whatever it holds.
  ZeroedArray<uint8_t> written;
  std::optional<TaskId> last_writer;
  /// How many bytes that wrote, if it was a transfer.
  uint64_t last_transfer_bytes = 0;
  unsigned widest_store = 0;
  bool is_pitched = false;
  /// By cuMemMap.
  bool is_mapped = false;
  /// For kernels.
  bool is_read_only = false;
  /// The bit of the device that it is on, or all bits.
  uint32_t owner = UINT32_MAX;

  /// Set once it has been freed.
  std::optional<AllocationSite> freer;
  /// For Storage::Heap, the block that stands for it in the device's own heap.
  uintptr_t heap_block = 0;

  bool contains(uintptr_t address, uint64_t bytes) const {
    return address - start <= size && bytes <= size - (address - start);
  }
  uint64_t words() const { return (size + kWordBytes - 1) / kWordBytes; }
  bool is_shared() const {
    return allocation_site->storage == Storage::Shared || allocation_site->storage == Storage::DynamicShared;
  }
  bool is_filled() const {
    return allocation_site->storage == Storage::Managed || allocation_site->storage == Storage::Pinned;
  }
  bool is_for_host() const {
    return is_filled() || allocation_site->storage == Storage::Registered ||
           allocation_site->storage == Storage::ManagedVariable;
  }

  /// Visits at least those that overlap the range and are not from before the horizon.
  template <class Use>
  void visit_transfers(uint64_t from, uint64_t to, Epoch horizon, const Use& use) const {
    for (const Transfer& transfer : transfers) use(transfer);
    older_transfers.visit_near(from, to, horizon, use);
  }
};

/// Calls `visit(word's index, mask of its bytes, bytes before it in the access)` for each word of an access.
template <class Visit>
[[gnu::always_inline]] inline void for_each_word(uint64_t offset, uint64_t bytes, const Visit& visit) {
  for (uint64_t done = 0; done < bytes;) {
    const unsigned within = (offset + done) % kWordBytes, count = std::min<uint64_t>(bytes - done, kWordBytes - within);
    visit((offset + done) / kWordBytes, ((1U << count) - 1) << within, done);
    done += count;
  }
}

/// The objects in global and host memory, with the latest of those that have been freed.
class Objects {
 public:
  const AllocationSite& allocation_site_at(Storage storage, StackId stack, const abi::TensorLabel* label = nullptr);
  const AllocationSite& keep(AllocationSite allocation_site) {
    return allocation_sites_.emplace_back(std::move(allocation_site));
  }

  Object& add(const AllocationSite& allocation_site, uintptr_t start, uint64_t size);
  void free(Object& object, AllocationSite freer);

  /// The object that holds the address, or else the one that it must have come from.
  Object* nearest(uintptr_t address);
  /// Only one that is live.
  Object* holding(uintptr_t address);
  std::vector<Object*> live_in(uintptr_t start, uint64_t size);

  /// Changes whenever an object goes, so that a pointer to one can be kept until then.
  uint64_t generation() const { return generation_; }

 private:
  std::deque<AllocationSite> allocation_sites_;
  std::map<std::pair<Storage, StackId>, const AllocationSite*> allocation_sites_by_stack_;
  std::map<uintptr_t, Object> objects_;
  std::deque<uintptr_t> freed_;
  uint64_t generation_ = 1;
};

}  // namespace lockstep::check
