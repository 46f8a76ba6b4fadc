// Allocating memory of each kind, and asking about pointers.

#include <algorithm>
#include <cstring>

#include "abi/rounding.h"
#include "cuda/driver/api/entry.h"
#include "gpu/time/overheads.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

constexpr int kLastPointerAttribute = 21;

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

uintptr_t publish(Context& context, Block block, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  if (!block) give_reason(fmt::format("it asks for {} bytes, and {} are free", bytes, device().memory.free_bytes()));
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  const uintptr_t start = address_of(block.get());
  device().allocations.add({start, bytes, kind, &context, flags}, std::move(block));
  return start;
}

uintptr_t allocate(Context& context, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  require(bytes != 0);
  forbid_unsafe_call();
  if (gpu_clock())
    gpu_clock()->spend((kind == MemoryKind::Pinned ? gpu::overheads().pin : gpu::overheads().allocate).seconds(bytes));
  const auto use = kind == MemoryKind::Pinned ? AddressSpace::Use::Pinned : AddressSpace::Use::Buffer;
  return publish(context, device().memory.allocate(bytes, use, context.ordinal), bytes, kind, flags);
}

/// Work that is under way may still use the memory, so this waits for it.
void release(Context& context, uintptr_t start, std::initializer_list<MemoryKind> kinds) {
  context.synchronize();
  if (device().count > 1) device().drain();
  if (const auto allocation = gpu_clock() ? device().allocations.find(start) : std::nullopt)
    gpu_clock()->spend(
        (allocation->on_host() ? gpu::overheads().unpin : gpu::overheads().free).seconds(allocation->size));
  require_memory(device().allocations.remove(start, kinds).has_value(), start, 0);
}

/// Freeing what was allocated in stream order does not wait. False for other memory.
bool release_without_waiting(uintptr_t start) {
  const std::optional<Allocation> allocation = device().allocations.find(start);
  if (!allocation || allocation->start != start) return false;
  check_not_opened(*allocation);
  Timeline& timeline = allocation->context->timeline;
  if (const std::shared_ptr<GraphMemory> memory = allocation->graph_memory.lock()) {
    memory->free();
    timeline.keep_for_work(memory);
    return true;
  }
  // An observer must hear of the free after the work that came before it.
  if (!allocation->share || observer()) return false;
  allocation->share->end();
  timeline.keep_for_work(
      device().allocations.remove(start, {MemoryKind::Device}, /*in_stream_order=*/true).value_or(nullptr));
  return true;
}

std::optional<Allocation> find_part(uintptr_t address) {
  std::optional<Allocation> allocation = device().allocations.find(address);
  if (allocation && allocation->kind == MemoryKind::Mapped) {
    const abi::Range mapping = device().virtual_memory.mapping_at(address).value_or(abi::Range());
    allocation->start = mapping.start;
    allocation->size = mapping.size;
  }
  return allocation ? allocation->part_at(address) : std::nullopt;
}

Allocation allocation_at(uintptr_t address, CUresult unknown = CUDA_ERROR_INVALID_VALUE) {
  const std::optional<Allocation> allocation = find_part(address);
  require(allocation.has_value(), unknown);
  return *allocation;
}

/// Host and device share their memory, so hints about where it should be are only kept.
std::shared_ptr<ManagedAdvice> advice_for(CUdeviceptr address, size_t bytes) {
  const Allocation allocation = allocation_at(address);
  require(allocation.is_managed() && bytes != 0 && allocation.has_room(address, bytes));
  return allocation.advice;
}

void check_location(const CUmemLocation& location, CUresult bad_device) {
  require(location.type >= CU_MEM_LOCATION_TYPE_DEVICE && location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
    require(location.id >= 0 && location.id < device().count, bad_device);
}

/// An address that is in no allocation has null attributes.
void write_attribute(void* data, CUpointer_attribute attribute, CUdeviceptr address,
                     const std::optional<Allocation>& found) {
  require(data != nullptr);
  const auto write = [&](auto value) { std::memcpy(data, static_cast<const void*>(&value), sizeof value); };
  const Allocation allocation = found.value_or(Allocation{});
  const unsigned type = allocation.on_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return write(address_of(allocation.context));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: return write(found ? type : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return write(found ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: return write(!found || allocation.host_accessible() ? address : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: return write(allocation.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return write(allocation.is_managed() ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return write(found ? allocation.context->ordinal : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return write(allocation.start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return write(allocation.size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return write(found ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: return write(allocation.is_managed() || allocation.synchronizes ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE: return write(found && allocation.can_be_exported() ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: return write(0);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: return write(uint64_t{CU_MEM_HANDLE_TYPE_NONE});
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      if (allocation.is_read_only) return write(CU_MEM_ACCESS_FLAGS_PROT_READ);
      return write(found ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return write(address_of(allocation.share ? allocation.share->handle : nullptr));
    default:
      require(attribute > 0 && attribute <= kLastPointerAttribute);
      refuse_unsupported(fmt::format("pointer attribute {}", static_cast<int>(attribute)));
  }
}

}  // namespace

CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return in_context([&](Context&) {
    if (free_bytes) *free_bytes = device().memory.free_bytes();
    if (total_bytes) *total_bytes = device().model.memory_bytes;
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return in_context([&](Context& context) {
    require(address != nullptr);
    *address = allocate(context, bytes, MemoryKind::Device);
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned int element_bytes) {
  return in_context([&](Context& context) {
    require(address != nullptr && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
    pointee(pitch) = abi::round_up(width, AddressSpace::kAlignment);
    size_t bytes = 0;
    require(!__builtin_mul_overflow(*pitch, height, &bytes));
    *address = allocate(context, bytes, MemoryKind::Device);
    if (observer()) observer()->pitched(*address);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned int flags) {
  return in_context([&](Context& context) {
    require(address != nullptr && bytes != 0 && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
    forbid_unsafe_call();
    // Programs come to rely on the zeros that a GPU's fresh pages give them.
    *address =
        publish(context, device().memory.allocate(bytes, AddressSpace::Use::Managed), bytes, MemoryKind::Managed);
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  if (address == 0 && !Context::current()) return initialized([] {});
  forget_at_exit(address);
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    if (address != 0 && !release_without_waiting(address))
      release(context, address, {MemoryKind::Device, MemoryKind::Managed});
  });
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr address) {
  return in_context([&](Context&) {
    const Allocation allocation = allocation_at(address, CUDA_ERROR_NOT_FOUND);
    if (base) *base = allocation.start;
    if (bytes) *bytes = allocation.size;
  });
}

CUresult cuMemAllocHost(void** pointer, size_t bytes) { return cuMemHostAlloc(pointer, bytes, 0); }

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned int flags) {
  return in_context([&](Context& context) {
    require(pointer != nullptr);
    require((flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED)) == 0);
    *pointer = reinterpret_cast<void*>(bytes == 0 ? 0 : allocate(context, bytes, MemoryKind::Pinned, flags));
  });
}

CUresult cuMemFreeHost(void* pointer) {
  if (!pointer && !Context::current()) return initialized([] {});
  forget_at_exit(address_of(pointer));
  return in_context([&](Context& context) {
    forbid_unsafe_call();
    if (pointer) release(context, address_of(pointer), {MemoryKind::Pinned});
  });
}

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned int flags) {
  return in_context([&](Context& context) {
    const uintptr_t start = address_of(pointer);
    require(start != 0 && start + bytes > start && flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY);
    forbid_unsafe_call();
    require(!device().memory.contains(start) && is_mapped({start, bytes}));
    require(device().allocations.add({start, bytes, MemoryKind::Registered, &context, flags}, nullptr),
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  });
}

CUresult cuMemHostUnregister(void* pointer) {
  return in_context([&](Context& context) {
    require(pointer != nullptr);
    forbid_unsafe_call();
    const uintptr_t start = address_of(pointer);
    require_memory(device().allocations.find(start).has_value(), start, 0, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    release(context, start, {MemoryKind::Registered});
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned int flags) {
  return in_context([&](Context&) {
    require(flags == 0 && allocation_at(address_of(pointer)).on_host());
    pointee(address) = address_of(pointer);
  });
}

CUresult cuMemHostGetFlags(unsigned int* flags, void* pointer) {
  return in_context([&](Context&) {
    const Allocation allocation = allocation_at(address_of(pointer));
    require(allocation.host_accessible());
    pointee(flags) = allocation.flags | CU_MEMHOSTALLOC_DEVICEMAP;
  });
}

CUresult cuPointerGetAttribute(void* data, CUpointer_attribute attribute, CUdeviceptr address) {
  return initialized([&] {
    const Allocation allocation = allocation_at(address);
    require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || allocation.host_accessible());
    write_attribute(data, attribute, address, allocation);
  });
}

CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute* attributes, void** data, CUdeviceptr address) {
  return initialized([&] {
    require(attributes != nullptr && data != nullptr);
    const std::optional<Allocation> allocation = find_part(address);
    for (unsigned index = 0; index < count; ++index)
      write_attribute(data[index], attributes[index], address, allocation);
  });
}

CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return initialized([&] {
    require(attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
    device().allocations.set_synchronizes(address, pointee(static_cast<const bool*>(value)));
  });
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned int flags,
                            CUstream handle) {
  return on_stream(handle, [&](Stream& stream) {
    stream.forbid_capture();
    require(flags == 0);
    const std::shared_ptr<ManagedAdvice> kept = advice_for(address, bytes);
    check_location(location, CUDA_ERROR_INVALID_DEVICE);
    kept->prefetch({address, bytes}, location);
  });
}

CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location) {
  return in_context([&](Context&) {
    forbid_unsafe_call();
    require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
    const std::shared_ptr<ManagedAdvice> kept = advice_for(address, bytes);
    if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY)
      check_location(location, CUDA_ERROR_INVALID_VALUE);
    kept->advise({address, bytes}, advice, location);
  });
}

CUresult cuMemRangeGetAttribute(void* data, size_t data_bytes, CUmem_range_attribute attribute, CUdeviceptr address,
                                size_t bytes) {
  return in_context([&](Context&) {
    require(data != nullptr && data_bytes % sizeof(int) == 0);
    advice_for(address, bytes)->get({address, bytes}, attribute, {static_cast<int*>(data), data_bytes / sizeof(int)});
  });
}

CUresult cuMemRangeGetAttributes(void** data, size_t* data_bytes, CUmem_range_attribute* attributes, size_t count,
                                 CUdeviceptr address, size_t bytes) {
  return in_context([&](Context&) {
    require(data != nullptr && data_bytes != nullptr && attributes != nullptr && count != 0);
    for (size_t index = 0; index < count; ++index)
      require_success(cuMemRangeGetAttribute(data[index], data_bytes[index], attributes[index], address, bytes));
  });
}

CUresult cuStreamAttachMemAsync(CUstream handle, CUdeviceptr address, size_t bytes, unsigned int flags) {
  return on_stream(handle, [&](Stream& stream) {
    stream.forbid_capture();
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || flags == CU_MEM_ATTACH_SINGLE);
    require(flags != CU_MEM_ATTACH_SINGLE || stream.role != Stream::Role::Legacy);
    const Allocation allocation = allocation_at(address);
    require(allocation.is_managed() && allocation.start == address && (bytes == 0 || bytes == allocation.size));
  });
}
