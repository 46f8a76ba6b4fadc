// Allocating memory of each kind, and asking about pointers.
#include <algorithm>
#include <cstring>

#include "abi/rounding.h"
#include "driver/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

uintptr_t publish(Context& context, Block block, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  const uintptr_t start = address_of(block.get());
  device().allocations.add({start, bytes, kind, &context, flags}, std::move(block));
  return start;
}

uintptr_t allocate(Context& context, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  require(bytes != 0);
  const auto use = kind == MemoryKind::Pinned ? AddressSpace::Use::Pinned : AddressSpace::Use::Buffer;
  return publish(context, device().memory.allocate(bytes, use), bytes, kind, flags);
}

/// Work that is under way may still use the memory, so this waits for it.
CUresult release(uintptr_t start, std::initializer_list<MemoryKind> kinds,
                 CUresult unknown = CUDA_ERROR_INVALID_VALUE) {
  return in_context([&](Context& context) {
    if (start == 0) return;
    context.synchronize();
    if (device().count > 1) device().drain();
    require_memory(device().allocations.remove(start, kinds).has_value(), start, 0, unknown);
  });
}

size_t product(size_t a, size_t b) {
  size_t result;
  require(!__builtin_mul_overflow(a, b, &result), CUDA_ERROR_OUT_OF_MEMORY);
  return result;
}

Allocation allocation_at(uintptr_t address, CUresult unknown = CUDA_ERROR_INVALID_VALUE) {
  const std::optional<Allocation> allocation = device().allocations.find(address);
  require(allocation.has_value(), unknown);
  return *allocation;
}

/// Host and device share their memory, so hints about where it should be are only checked.
void check_managed_range(CUdeviceptr address, size_t bytes) {
  const Allocation allocation = allocation_at(address);
  require(allocation.is_managed() && allocation.has_room(address, bytes));
}

void check_location(const CUmemLocation& location) {
  require(location.type >= CU_MEM_LOCATION_TYPE_DEVICE && location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) device(location.id);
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
    case CU_POINTER_ATTRIBUTE_MAPPED: return write(found.has_value());
    default: refuse_unsupported(fmt::format("pointer attribute {}", static_cast<int>(attribute)));
  }
}

void forbid_memory_nodes(Stream& stream) {
  if (stream.capture_status() != CU_STREAM_CAPTURE_STATUS_NONE) refuse_unsupported("allocating or freeing in a graph");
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
    *address = allocate(context, product(*pitch, height), MemoryKind::Device);
    if (observer()) observer()->pitched(*address);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned int flags) {
  return in_context([&](Context& context) {
    require(address != nullptr && bytes != 0 && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
    // Programs come to rely on the zeros that a GPU's fresh pages give them.
    *address =
        publish(context, device().memory.allocate(bytes, AddressSpace::Use::Managed), bytes, MemoryKind::Managed);
  });
}

CUresult cuMemFree(CUdeviceptr address) { return release(address, {MemoryKind::Device, MemoryKind::Managed}); }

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

CUresult cuMemFreeHost(void* pointer) { return release(address_of(pointer), {MemoryKind::Pinned}); }

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned int flags) {
  return in_context([&](Context& context) {
    const uintptr_t start = address_of(pointer);
    require(start != 0 && start + bytes > start && flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY);
    require(!device().memory.contains(start));
    require(device().allocations.add({start, bytes, MemoryKind::Registered, &context, flags}, nullptr),
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  });
}

CUresult cuMemHostUnregister(void* pointer) {
  if (!pointer) return CUDA_ERROR_INVALID_VALUE;
  return release(address_of(pointer), {MemoryKind::Registered}, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned int flags) {
  return in_context([&](Context&) {
    require(flags == 0 && allocation_at(address_of(pointer)).host_accessible());
    pointee(address) = address_of(pointer);
  });
}

CUresult cuMemHostGetFlags(unsigned int* flags, void* pointer) {
  return in_context([&](Context&) {
    const Allocation allocation = allocation_at(address_of(pointer));
    require(allocation.on_host());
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
    const std::optional<Allocation> allocation = device().allocations.find(address);
    for (unsigned index = 0; index < count; ++index)
      write_attribute(data[index], attributes[index], address, allocation);
  });
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned int flags,
                            CUstream stream) {
  return on_stream(stream, [&](Stream&) {
    require(flags == 0);
    check_managed_range(address, bytes);
    check_location(location);
  });
}

CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location) {
  return in_context([&](Context&) {
    require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
    check_managed_range(address, bytes);
    if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY)
      check_location(location);
  });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes, unsigned int flags) {
  return on_stream(stream, [&](Stream&) {
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || flags == CU_MEM_ATTACH_SINGLE);
    check_managed_range(address, bytes);
  });
}

CUresult cuArray3DCreate(CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR* descriptor) {
  return in_context([&](Context& context) {
    const auto& [width, height, depth, format, channels, flags] = pointee(descriptor);
    require(handle != nullptr && width != 0 && (channels == 1 || channels == 2 || channels == 4));
    const Extent extent{product(width, channel_bytes(format) * channels), std::max<size_t>(height, 1),
                        std::max<size_t>(depth, 1)};
    Block block =
        device().memory.allocate(product(extent.width, product(extent.height, extent.depth)), AddressSpace::Use::Array);
    require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
    *handle = device().arrays.add(std::make_shared<Array>(*descriptor, extent, std::move(block)), &context);
  });
}

CUresult cuArrayCreate(CUarray* handle, const CUDA_ARRAY_DESCRIPTOR* flat) {
  if (!flat) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_ARRAY3D_DESCRIPTOR descriptor = {flat->Width, flat->Height, 0, flat->Format, flat->NumChannels, 0};
  return cuArray3DCreate(handle, &descriptor);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
  return in_context([&](Context&) { pointee(descriptor) = device().arrays.find(array)->descriptor; });
}

CUresult cuArrayDestroy(CUarray array) {
  return in_context([&](Context& context) {
    context.synchronize();
    device().arrays.remove(array);
  });
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
  return initialized([&] { return cuMemAllocFromPoolAsync(address, bytes, device().current_pool, stream); });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool handle, CUstream stream_handle) {
  return on_stream(stream_handle, [&](Stream& stream) {
    forbid_memory_nodes(stream);
    const std::shared_ptr<Pool> pool = device().pools.find(handle);
    pointee(address) = 0;
    if (bytes == 0) return;
    Context& context = Context::require_current();
    Block block = pool->allocate(bytes);
    if (!block) {
      // Frees that are still in their streams may make room.
      context.synchronize();
      block = pool->allocate(bytes);
    }
    *address = publish(context, std::move(block), bytes, MemoryKind::Device);
  });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream handle) {
  return on_stream(handle, [&](Stream& stream) {
    if (address == 0) return;
    forbid_memory_nodes(stream);
    std::optional<Block> block = device().allocations.remove(address, {MemoryKind::Device}, /*in_stream_order=*/true);
    require_memory(block.has_value(), address, 0);
    stream.submit(Marker{.held = std::move(*block), .frees = true});
  });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return initialized([&] {
    require(pool != nullptr && pointee(properties).allocType != CU_MEM_ALLOCATION_TYPE_INVALID);
    check_location(properties->location);
    if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED ||
        properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
      refuse_unsupported("pools of host or managed memory");
    }
    *pool = device().pools.add(std::make_shared<Pool>(device().memory, properties->maxSize), &device());
  });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return initialized([&] {
    require(pool != device().default_pool);
    device().pools.remove(pool);
    device().current_pool.compare_exchange_strong(pool, device().default_pool);
  });
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t /*bytes_to_keep*/) {
  return initialized([&] { device().pools.find(pool); });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return initialized([&] { device().pools.find(pool)->set(attribute, value); });
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return initialized([&] { device().pools.find(pool)->get(attribute, value); });
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice ordinal) {
  return initialized([&] { pointee(pool) = device(ordinal).default_pool; });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice ordinal) {
  return initialized([&] { pointee(pool) = device(ordinal).current_pool; });
}

CUresult cuDeviceSetMemPool(CUdevice ordinal, CUmemoryPool pool) {
  return initialized([&] {
    device(ordinal).pools.find(pool);
    device().current_pool = pool;
  });
}
