#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "cuda/driver/memory/address_space.h"

namespace lockstep::driver {

/// What cuMemMap and its family make. It belongs to no context, and outlasts a reset. Each call refuses as CUDA's does.
///
/// Copies and kernels may cross from one mapping into the next, so each run of neighbours with the same rights is one
/// Allocation.
class VirtualMemory {
 public:
  using Handle = CUmemGenericAllocationHandle;
  static constexpr uint64_t kGranularity = kHugePage;

  uintptr_t reserve(uint64_t size, uint64_t alignment);
  void unreserve(abi::Range range);

  Handle create(uint64_t size, const CUmemAllocationProp& properties);
  /// Memory that has been exported, and lies on that device.
  Handle import_file(const std::shared_ptr<SharedFile>& file, CUdevice ordinal);
  /// Null unless it was created to be exported.
  std::shared_ptr<SharedFile> file_of(Handle handle) const;
  Handle retain(uintptr_t address);
  void release(Handle handle);
  CUmemAllocationProp properties(Handle handle) const;

  void map(abi::Range range, uint64_t offset, Handle handle);
  void unmap(abi::Range range);
  void set_access(abi::Range range, std::span<const CUmemAccessDesc> rights);

  /// Both give nothing for an address that is not mapped.
  std::optional<abi::Range> mapping_at(uintptr_t address) const;
  std::optional<CUmemAccess_flags> access(uintptr_t address, CUdevice ordinal) const;

 private:
  struct Memory {
    Handle handle;
    uint64_t size;
    CUmemAllocationProp properties;
    Block pages;
    std::shared_ptr<SharedFile> file;
    unsigned references = 1;
  };

  struct Reservation {
    uint64_t size;
    Block addresses;
  };

  struct Mapping {
    abi::Range range;
    std::shared_ptr<Memory> memory;
    /// A bit for each device.
    uint32_t readers = 0, writers = 0;
  };
  /// By end, so that the first after an address is the only one that can hold it.
  using Mappings = std::map<uintptr_t, Mapping>;

  Handle add(Memory memory);

  // These need the lock.
  const std::shared_ptr<Memory>& memory_of(Handle handle) const;
  const Mapping* find(uintptr_t address) const;
  abi::Range reservation_holding(abi::Range range) const;
  /// Those that overlap the range.
  std::ranges::subrange<Mappings::iterator> mappings_in(abi::Range range);
  /// The same, if none of them sticks out.
  std::ranges::subrange<Mappings::iterator> whole_mappings_in(abi::Range range);
  void publish_runs(abi::Range reservation);

  mutable std::mutex mutex_;
  std::map<uintptr_t, Reservation> reservations_;
  std::map<Handle, std::shared_ptr<Memory>> handles_;
  Mappings mappings_;
  /// The size of each run, by its start, and its readers and writers.
  std::map<uintptr_t, std::tuple<uint64_t, uint32_t, uint32_t>> runs_;
};

}  // namespace lockstep::driver
