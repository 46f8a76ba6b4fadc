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
  return initialized([&] { return cuMemAllocFromPoolAsync(address, bytes, device().current_pool, stream); });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool handle, CUstream stream_handle) {
  return on_stream(stream_handle, [&](Stream& stream) {
    const std::shared_ptr<Pool> pool = device().pools.find(handle);
    pointee(address) = 0;
    if (bytes == 0) return;
    Context& context = Context::from(stream.timeline.context);
    if (stream.is_captured()) {
      const std::shared_ptr<GraphMemory> memory = GraphMemory::reserve(context, bytes);
      require(stream.try_capture(AllocateMemory{memory}), CUDA_ERROR_ILLEGAL_STATE);
      *address = memory->start();
      return;
    }
    forbid_unsafe_call();
    Block block = allocate(context, bytes);
    const auto share = std::make_shared<Pool::Share>(pool, handle, bytes);
    *address = reinterpret_cast<CUdeviceptr>(block.get());
    device().allocations.add({.start = *address, .size = bytes, .context = &context, .share = share}, std::move(block));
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
    require_because(!captured, "a graph can free only what a graph has allocated");
    std::optional<Block> block = device().allocations.remove(address, {MemoryKind::Device}, /*in_stream_order=*/true);
    require_memory(block.has_value(), address, 0);
    if (allocation.share) allocation.share->end();
    stream.submit(Marker{.held = std::move(*block), .frees = true});
  });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return initialized([&] {
    require(pool != nullptr && pointee(properties).allocType != CU_MEM_ALLOCATION_TYPE_INVALID);
    const auto [type, id] = properties->location;
    require(type >= CU_MEM_LOCATION_TYPE_DEVICE && type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
    if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED || type != CU_MEM_LOCATION_TYPE_DEVICE)
      refuse_unsupported("pools of host or managed memory");
    check_device(id);
    *pool = device().pools.add(std::make_shared<Pool>(properties->maxSize), &device());
  });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return initialized([&] {
    require(pool != device().default_pool);
    device().pools.remove(pool);
    device().current_pool.compare_exchange_strong(pool, device().default_pool);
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
  return initialized([&] { pointee(pool) = device(ordinal).default_pool; });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice ordinal) {
  return initialized([&] {
    check_device(ordinal);
    pointee(pool) = device().current_pool;
  });
}

CUresult cuDeviceSetMemPool(CUdevice ordinal, CUmemoryPool pool) {
  return initialized([&] {
    check_device(ordinal);
    device().pools.find(pool);
    device().current_pool = pool;
  });
}
