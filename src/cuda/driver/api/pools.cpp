// Stream-ordered allocation, and its pools.
#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

template <class Body>
CUresult with_pool(CUmemoryPool pool, const Body& body) {
  return initialized([&] {
    forbid_unsafe_call();
    body(*device().pools.find(pool));
  });
}

/// Where pools are concerned, a bad device is mostly just a bad value.
void check_device(CUdevice ordinal) { require(ordinal >= 0 && ordinal < device().count); }

CUdevice device_at(const CUmemLocation* location, CUmemAllocationType type) {
  require(pointee(location).type != CU_MEM_LOCATION_TYPE_INVALID &&
          location->type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  require(type != CU_MEM_ALLOCATION_TYPE_INVALID);
  if (type != CU_MEM_ALLOCATION_TYPE_PINNED || location->type != CU_MEM_LOCATION_TYPE_DEVICE)
    refuse_unsupported("pools of host or managed memory");
  check_device(location->id);
  return location->id;
}

/// Of the other devices.
std::vector<CUmemAccessDesc> rights_to(const Pool& pool) {
  std::vector<CUmemAccessDesc> rights;
  for (CUdevice ordinal = 0; ordinal < device().count; ++ordinal) {
    if (ordinal != pool.ordinal && (pool.readers >> ordinal & 1) != 0)
      rights.push_back({{CU_MEM_LOCATION_TYPE_DEVICE, ordinal}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
  }
  return rights;
}

Block allocate(Context& context, size_t bytes) {
  if (Block block = device().memory.allocate(bytes, AddressSpace::Use::Pool)) return block;
  // Frees that are still in their streams may make room.
  context.synchronize();
  Block block = device().memory.allocate(bytes, AddressSpace::Use::Pool);
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  return block;
}

}  // namespace

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
  return on_stream(stream, [&](Stream& found) {
    return cuMemAllocFromPoolAsync(address, bytes,
                                   device().current_pools[Context::from(found.timeline.context).ordinal], stream);
  });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool handle, CUstream stream_handle) {
  return on_stream(stream_handle, [&](Stream& stream) {
    const std::shared_ptr<Pool> pool = device().pools.find(handle);
    pointee(address) = 0;
    require_because(!pool->is_imported, "only the process that made a pool can allocate from it");
    if (bytes == 0) return;
    Context& context = Context::from(stream.timeline.context);
    if (stream.is_captured()) {
      const std::shared_ptr<GraphMemory> memory = GraphMemory::reserve(context, bytes, rights_to(*pool));
      require(stream.try_capture(AllocateMemory{memory}), CUDA_ERROR_ILLEGAL_STATE);
      *address = memory->start();
      return;
    }
    forbid_unsafe_call();
    Block block = allocate(context, bytes);
    const auto share = std::make_shared<Pool::Share>(pool, handle, bytes);
    *address = reinterpret_cast<CUdeviceptr>(block.get());
    device().allocations.add(
        {.start = *address, .size = bytes, .context = &context, .share = share, .readers = pool->readers},
        std::move(block));
    if (observer()) stream.submit(Marker{.lends = *address});
  });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream handle) {
  forget_at_exit(address);
  return on_stream(handle, [&](Stream& stream) {
    if (address == 0) return;
    const bool captured = stream.is_captured();
    if (!captured) forbid_unsafe_call();
    const Allocation allocation = device().allocations.find(address).value_or(Allocation{});
    require(!allocation.is_managed(), CUDA_ERROR_NOT_SUPPORTED);
    if (const std::shared_ptr<GraphMemory> memory = allocation.graph_memory.lock()) {
      require_memory(address == memory->start(), address, 0);
      if (stream.try_capture(FreeMemory{memory})) return;
      memory->free();
      stream.submit(Marker{.held = memory, .takes_back = address});
      return;
    }
    check_not_opened(allocation);
    require_because(!captured, "a graph can free only what a graph has allocated");
    std::optional<Block> block = device().allocations.remove(address, {MemoryKind::Device}, /*in_stream_order=*/true);
    require_memory(block.has_value(), address, 0);
    if (allocation.share) allocation.share->end();
    stream.submit(Marker{.held = std::move(*block), .frees = true});
  });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return initialized([&] {
    require(pool != nullptr);
    const CUdevice ordinal = device_at(&pointee(properties).location, pointee(properties).allocType);
    std::shared_ptr<SharedFile> identity;
    if (properties->handleTypes & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
      identity = SharedFile::create(0, {Shared::PoolIdentity, device().numbers[ordinal]});
    *pool = device().pools.add(std::make_shared<Pool>(ordinal, properties->maxSize, std::move(identity)), &device());
  });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return initialized([&] {
    const CUdevice ordinal = device().pools.find(pool)->ordinal;
    require(pool != device().default_pools[ordinal]);
    device().pools.remove(pool);
    device().current_pools[ordinal].compare_exchange_strong(pool, device().default_pools[ordinal]);
  });
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* rights, size_t count) {
  return with_pool(pool, [&](Pool& found) {
    require(rights != nullptr || count == 0);
    found.readers = with_access(found.readers, found.ordinal, {rights, count});
    device().allocations.update_readers(found);
  });
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location) {
  return with_pool(pool, [&](const Pool& found) {
    const bool is_device = pointee(location).type == CU_MEM_LOCATION_TYPE_DEVICE;
    if (is_device) check_device(location->id);
    pointee(flags) = is_device && (found.readers >> location->id & 1) != 0 ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                                                           : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  });
}

CUresult cuMemPoolTrimTo(CUmemoryPool handle, size_t bytes_to_keep) {
  return with_pool(handle, [&](Pool& pool) { pool.trim_to(bytes_to_keep); });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value) {
  return with_pool(handle, [&](Pool& pool) { pool.set(attribute, value); });
}

CUresult cuMemPoolGetAttribute(CUmemoryPool handle, CUmemPool_attribute attribute, void* value) {
  return with_pool(handle, [&](Pool& pool) { pool.get(attribute, value); });
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice ordinal) {
  return initialized([&] { pointee(pool) = device(ordinal).default_pools[ordinal]; });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice ordinal) {
  return initialized([&] {
    check_device(ordinal);
    pointee(pool) = device().current_pools[ordinal];
  });
}

CUresult cuDeviceSetMemPool(CUdevice ordinal, CUmemoryPool pool) {
  return initialized([&] {
    check_device(ordinal);
    const std::shared_ptr<Pool> found = device().pools.find(pool);
    require(found->ordinal == ordinal && !found->is_imported);
    device().current_pools[ordinal] = pool;
  });
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type) {
  return initialized([&] { return cuDeviceGetDefaultMemPool(pool, device_at(location, type)); });
}

CUresult cuMemGetMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type) {
  return initialized([&] { return cuDeviceGetMemPool(pool, device_at(location, type)); });
}

CUresult cuMemSetMemPool(CUmemLocation* location, CUmemAllocationType type, CUmemoryPool pool) {
  return initialized([&] { return cuDeviceSetMemPool(device_at(location, type), pool); });
}
