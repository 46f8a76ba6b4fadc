#include "cuda/driver/memory/virtual_memory.h"

#include <algorithm>
#include <bit>

#include "abi/rounding.h"
#include "cuda/driver/device.h"
#include "platform/aliases.h"

namespace lockstep::driver {
namespace {

bool is_whole(uint64_t bytes) { return bytes % VirtualMemory::kGranularity == 0; }

/// A checker makes a kernel's accesses itself, and must not fault.
Protection protection_for(uint32_t readers, uint32_t writers) {
  if (writers != 0 || device().settings.observation == abi::Observation::Check) return Protection::ReadAndWrite;
  return readers != 0 ? Protection::Read : Protection::None;
}

}  // namespace

uintptr_t VirtualMemory::reserve(uint64_t size, uint64_t alignment) {
  require(size != 0 && is_whole(size) && (alignment == 0 || std::has_single_bit(alignment)));
  alignment = std::max(alignment, kGranularity);
  require(size < abi::kZoneBytes && alignment < abi::kZoneBytes, CUDA_ERROR_OUT_OF_MEMORY);
  Block addresses = device().memory.reserve(size + alignment);
  require(addresses != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  const uintptr_t start = abi::round_up(reinterpret_cast<uintptr_t>(addresses.get()), alignment);
  const std::scoped_lock lock(mutex_);
  reservations_.emplace(start, Reservation{size, std::move(addresses)});
  return start;
}

void VirtualMemory::unreserve(abi::Range range) {
  const std::scoped_lock lock(mutex_);
  require(reservation_holding(range).size == range.size);
  require_because(mappings_in(range).empty(), "some of those addresses are still mapped");
  reservations_.erase(range.start);
}

VirtualMemory::Handle VirtualMemory::create(uint64_t size, const CUmemAllocationProp& properties) {
  require_because(size != 0 && is_whole(size), "its size, {}, is no multiple of the granularity", size);
  AddressSpace& space = device().memory;
  if ((properties.requestedHandleTypes & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) == 0)
    return add({unique_id(), size, properties, space.allocate_unmapped(size), nullptr});
  require(size <= space.free_bytes(), CUDA_ERROR_OUT_OF_MEMORY);
  const auto file = SharedFile::create(size, {Shared::Mappable, device().numbers[properties.location.id]});
  return add({unique_id(), size, properties, space.allocate_in_file(*file), file});
}

VirtualMemory::Handle VirtualMemory::import_file(const std::shared_ptr<SharedFile>& file, CUdevice ordinal) {
  const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                          .location = {CU_MEM_LOCATION_TYPE_DEVICE, ordinal}};
  return add({unique_id(), file->size(), properties, file->map(), nullptr});
}

VirtualMemory::Handle VirtualMemory::add(Memory memory) {
  require(memory.pages != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  const Handle handle = memory.handle;
  const std::scoped_lock lock(mutex_);
  handles_.emplace(handle, std::make_shared<Memory>(std::move(memory)));
  return handle;
}

std::shared_ptr<SharedFile> VirtualMemory::file_of(Handle handle) const {
  const std::scoped_lock lock(mutex_);
  return memory_of(handle)->file;
}

VirtualMemory::Handle VirtualMemory::retain(uintptr_t address) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Memory>& memory = pointee(find(address)).memory;
  ++memory->references;
  handles_.emplace(memory->handle, memory);
  return memory->handle;
}

void VirtualMemory::release(Handle handle) {
  const std::scoped_lock lock(mutex_);
  if (--memory_of(handle)->references == 0) handles_.erase(handle);
}

CUmemAllocationProp VirtualMemory::properties(Handle handle) const {
  const std::scoped_lock lock(mutex_);
  return memory_of(handle)->properties;
}

void VirtualMemory::map(abi::Range range, uint64_t offset, Handle handle) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Memory>& memory = memory_of(handle);
  reservation_holding(range);
  require(is_whole(range.start));
  require(offset == 0 && range.size == memory->size, CUDA_ERROR_NOT_SUPPORTED);
  require_because(mappings_in(range).empty(), "some of those addresses are already mapped");
  require(alias(range, memory->pages.get()), CUDA_ERROR_OUT_OF_MEMORY);
  protect(range, protection_for(0, 0));
  mappings_.emplace(range.end(), Mapping{range, memory});
}

void VirtualMemory::unmap(abi::Range range) {
  const std::scoped_lock lock(mutex_);
  const abi::Range reservation = reservation_holding(range);
  const auto doomed = whole_mappings_in(range);
  end_alias(range);
  protect(range, protection_for(0, 0));
  mappings_.erase(doomed.begin(), doomed.end());
  publish_runs(reservation);
}

void VirtualMemory::set_access(abi::Range range, std::span<const CUmemAccessDesc> rights) {
  const std::scoped_lock lock(mutex_);
  const abi::Range reservation = reservation_holding(range);
  const auto mappings = whole_mappings_in(range);
  require_because(!mappings.empty(), "nothing is mapped at those addresses");
  for (auto& [end, mapping] : mappings) {
    for (const auto& [location, flags] : rights) {
      const uint32_t bit = 1U << location.id;
      mapping.readers = (mapping.readers & ~bit) | (flags != CU_MEM_ACCESS_FLAGS_PROT_NONE ? bit : 0);
      mapping.writers = (mapping.writers & ~bit) | (flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ? bit : 0);
    }
    protect(mapping.range, protection_for(mapping.readers, mapping.writers));
  }
  publish_runs(reservation);
}

std::optional<abi::Range> VirtualMemory::mapping_at(uintptr_t address) const {
  const std::scoped_lock lock(mutex_);
  const Mapping* const mapping = find(address);
  return mapping ? std::optional(mapping->range) : std::nullopt;
}

std::optional<CUmemAccess_flags> VirtualMemory::access(uintptr_t address, CUdevice ordinal) const {
  const std::scoped_lock lock(mutex_);
  const Mapping* const mapping = find(address);
  if (!mapping) return std::nullopt;
  if (mapping->writers >> ordinal & 1) return CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  return mapping->readers >> ordinal & 1 ? CU_MEM_ACCESS_FLAGS_PROT_READ : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

const std::shared_ptr<VirtualMemory::Memory>& VirtualMemory::memory_of(Handle handle) const {
  const auto found = handles_.find(handle);
  require(found != handles_.end());
  return found->second;
}

const VirtualMemory::Mapping* VirtualMemory::find(uintptr_t address) const {
  const auto next = mappings_.upper_bound(address);
  return next != mappings_.end() && next->second.range.contains(address) ? &next->second : nullptr;
}

abi::Range VirtualMemory::reservation_holding(abi::Range range) const {
  const auto next = reservations_.upper_bound(range.start);
  abi::Range found;
  if (next != reservations_.begin()) found = {std::prev(next)->first, std::prev(next)->second.size};
  require_because(range.size != 0 && found.contains(range.start) && range.size <= found.end() - range.start,
                  "those addresses are not within one range from cuMemAddressReserve");
  return found;
}

std::ranges::subrange<VirtualMemory::Mappings::iterator> VirtualMemory::mappings_in(abi::Range range) {
  const auto first = mappings_.upper_bound(range.start);
  return {first, std::find_if(first, mappings_.end(),
                              [&](const auto& each) { return each.second.range.start >= range.end(); })};
}

std::ranges::subrange<VirtualMemory::Mappings::iterator> VirtualMemory::whole_mappings_in(abi::Range range) {
  const auto found = mappings_in(range);
  require(is_whole(range.start) && is_whole(range.size));
  require_because(
      found.empty() || (found.front().second.range.start >= range.start && found.back().first <= range.end()),
      "those addresses take only a part of a mapping");
  return found;
}

void VirtualMemory::publish_runs(abi::Range reservation) {
  decltype(runs_) runs;
  for (const auto& [end, mapping] : mappings_in(reservation)) {
    if (mapping.readers == 0) continue;
    const auto last = runs.rbegin();
    if (!runs.empty() &&
        last->second == std::tuple(mapping.range.start - last->first, mapping.readers, mapping.writers))
      std::get<0>(last->second) += mapping.range.size;
    else
      runs[mapping.range.start] = {mapping.range.size, mapping.readers, mapping.writers};
  }
  Allocations& allocations = device().allocations;
  std::erase_if(runs_, [&](const auto& old) {
    const auto same = runs.find(old.first);
    const bool is_stale = reservation.contains(old.first) && (same == runs.end() || *same != old);
    if (is_stale) allocations.remove(old.first, {MemoryKind::Mapped});
    return is_stale;
  });
  for (const auto& [start, run] : runs) {
    if (!runs_.emplace(start, run).second) continue;
    const auto [size, readers, writers] = run;
    Context& owner = device().primary_context(find(start)->memory->properties.location.id);
    allocations.add({.start = start,
                     .size = size,
                     .kind = MemoryKind::Mapped,
                     .context = &owner,
                     .readers = readers,
                     .is_read_only = writers == 0},
                    nullptr);
  }
}

}  // namespace lockstep::driver
