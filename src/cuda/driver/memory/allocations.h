#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <map>
#include <mutex>
#include <optional>

#include "cuda/driver/memory/address_space.h"
#include "cuda/driver/memory/managed_advice.h"
#include "cuda/driver/memory/pool.h"
#include "cuda/observer/device_observer.h"

namespace lockstep::driver {

class Context;
class GraphMemory;

using observe::MemoryKind;

/// Memory that the program knows by its address.
struct Allocation {
  /// Another process's memory is opened from a handle, or imported into a pool.
  enum class Origin { Own, Opened, ImportedPool };

  uintptr_t start = 0;
  uint64_t size = 0;
  MemoryKind kind = MemoryKind::Device;
  Context* context = nullptr;
  unsigned flags = 0;
  uint64_t id = 0;
  /// If it came from a pool.
  std::shared_ptr<Pool::Share> share = nullptr;
  /// If a graph allocates it.
  std::weak_ptr<GraphMemory> graph_memory = {};
  /// If it is a module's data.
  std::shared_ptr<const ptx::Program> program = nullptr;
  /// A bit for each device that has been given access to it. Unless it is mapped, its context's has that anyway.
  uint32_t readers = 0;
  bool is_read_only = false;
  Origin origin = Origin::Own;
  /// CU_POINTER_ATTRIBUTE_SYNC_MEMOPS.
  bool synchronizes = false;
  /// If it is managed.
  std::shared_ptr<ManagedAdvice> advice = nullptr;

  bool on_host() const { return kind == MemoryKind::Pinned || kind == MemoryKind::Registered; }
  bool is_managed() const { return kind == MemoryKind::Managed || kind == MemoryKind::ManagedVariable; }
  bool host_accessible() const { return on_host() || is_managed(); }
  /// It is the program's own memory, so it may lack abi::kReadablePadding.
  bool is_unpadded() const { return kind == MemoryKind::Registered || kind == MemoryKind::ManagedVariable; }

  /// By cuIpcGetMemHandle.
  bool can_be_exported() const {
    return kind == MemoryKind::Device && origin == Origin::Own && !share && graph_memory.expired();
  }

  /// The address lies in the allocation.
  bool has_room(uintptr_t address, uint64_t bytes) const { return bytes <= size - (address - start); }

  /// As the API sees it: in a module's data, each variable is an allocation. Nothing, between variables.
  std::optional<Allocation> part_at(uintptr_t address) const;
};

class Allocations {
 public:
  /// Keeps the block, if any, until the allocation is removed. False if it overlaps another.
  bool add(Allocation allocation, Block block);

  /// The allocation that holds the address.
  std::optional<Allocation> find(uintptr_t address) const;

  /// As `find`, but also one whose free is still waiting in a stream: earlier work may use that.
  std::optional<Allocation> find_for_work(uintptr_t address) const;

  /// For messages: the last that starts below the address, and one of those freed lately that held it.
  std::optional<Allocation> find_last_before(uintptr_t address) const;
  std::optional<Allocation> find_freed(uintptr_t address) const;

  /// The block of the allocation that was removed, or nothing if none of these kinds starts there. An observer is
  /// told, unless the memory stays in use until a stream comes to the free.
  std::optional<Block> remove(uintptr_t start, std::initializer_list<MemoryKind> kinds, bool in_stream_order = false);

  void remove_all_of(const Context* context);

  /// Gives all of the pool's memory the pool's readers.
  void update_readers(const Pool& pool);
  void set_synchronizes(uintptr_t address, bool synchronizes);

  bool any_host_accessible() const { return host_accessible_ != 0; }
  bool any_unpadded() const { return unpadded_ != 0; }
  /// That has no padding either, but lies in a zone.
  bool any_mapped() const { return mapped_ != 0; }

 private:
  struct Entry {
    Allocation allocation;
    Block block;
  };

  void note_freed(const Allocation& allocation);

  mutable std::mutex mutex_;
  /// By end, so that the first entry after an address is the only one that can hold it.
  std::map<uintptr_t, Entry> entries_;
  /// Freed in stream order, and not yet reached. Also by end.
  std::map<uintptr_t, Allocation> leaving_;
  /// The latest first.
  std::deque<Allocation> freed_;
  std::atomic<size_t> unpadded_ = 0, host_accessible_ = 0, mapped_ = 0;
};

}  // namespace lockstep::driver
