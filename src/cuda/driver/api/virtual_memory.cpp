// Reserving addresses, and mapping memory there. None of this needs a context.
#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

void check_device(const CUmemLocation& location, CUresult bad_number) {
  require(location.type >= CU_MEM_LOCATION_TYPE_DEVICE && location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE) refuse_unsupported("virtual memory on the host");
  require(location.id >= 0 && location.id < device().count, bad_number);
}

/// Work that was submitted before the change must not meet it.
VirtualMemory& once_idle() {
  device().drain();
  if (observer()) observer()->host_saw(nullptr);
  return device().virtual_memory;
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  return initialized([&] {
    require(properties != nullptr && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    pointee(granularity) = VirtualMemory::kGranularity;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
  return initialized([&] {
    require(address != nullptr && flags == 0 && hint % VirtualMemory::kGranularity == 0);
    *address = device().virtual_memory.reserve(bytes, alignment);
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  return initialized([&] { device().virtual_memory.unreserve({address, bytes}); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes, const CUmemAllocationProp* properties,
                     unsigned long long flags) {
  return initialized([&] {
    require(handle != nullptr && flags == 0 && pointee(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
    check_device(properties->location, CUDA_ERROR_INVALID_DEVICE);
    require((properties->requestedHandleTypes & (CU_MEM_HANDLE_TYPE_WIN32 | CU_MEM_HANDLE_TYPE_WIN32_KMT)) == 0);
    *handle = device().virtual_memory.create(bytes, *properties);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return initialized([&] { device().virtual_memory.release(handle); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  return initialized([&] {
    require(handle != nullptr);
    *handle = device().virtual_memory.retain(reinterpret_cast<uintptr_t>(address));
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle) {
  return initialized([&] { pointee(properties) = device().virtual_memory.properties(handle); });
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return initialized([&] {
    require(flags == 0);
    device().virtual_memory.map({address, bytes}, offset, handle);
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  return initialized([&] { once_idle().unmap({address, bytes}); });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc* descriptions, size_t count) {
  return initialized([&] {
    require(descriptions != nullptr && count != 0);
    const std::span rights(descriptions, count);
    for (const auto& [location, flags] : rights) {
      require(flags <= CU_MEM_ACCESS_FLAGS_PROT_READ || flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
      check_device(location, CUDA_ERROR_INVALID_VALUE);
    }
    // A pool that only grows does not wait, since it may do so while a stream is captured or blocked.
    const bool only_grants = !observer() && std::ranges::all_of(rights, [](const CUmemAccessDesc& each) {
      return each.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    });
    (only_grants ? device().virtual_memory : once_idle()).set_access({address, bytes}, rights);
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr address) {
  return initialized([&] {
    check_device(pointee(location), CUDA_ERROR_INVALID_VALUE);
    const std::optional<CUmemAccess_flags> mapped = device().virtual_memory.access(address, location->id);
    require(mapped || device().allocations.find(address));
    pointee(flags) = mapped.value_or(CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  });
}
