// Allocating memory of each kind, and asking about pointers.
#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

CUdeviceptr* as_address(void** pointer) { return same_layout<CUdeviceptr>(pointer); }

/// The driver refuses to allocate nothing, where the runtime gives a null pointer.
template <class Allocate>
cudaError_t allocate(void** pointer, size_t size, const Allocate& from_driver) {
  return in_context([&] {
    pointee(pointer) = nullptr;
    if (size != 0) require_success(from_driver());
  });
}

template <class Free>
cudaError_t release(const Free& in_driver) {
  return call([&] {
    // The driver hears even of a free that comes too late, as a checker must not call that a leak.
    const auto status = code_of<cudaError_t>([] { current_context(); });
    if (status != cudaErrorCudartUnloading) require_success(status);
    return in_driver();
  });
}

cudaMemLocation location_of(int device) {
  if (device == cudaCpuDeviceId) return {cudaMemLocationTypeHost, 0};
  return {cudaMemLocationTypeDevice, device};
}

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes result{};
  unsigned type = 0;
  std::array kinds{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                   CU_POINTER_ATTRIBUTE_HOST_POINTER};
  std::array<void*, kinds.size()> places{&type, &result.isManaged, &result.device, as_address(&result.devicePointer),
                                         as_address(&result.hostPointer)};
  require_success(DRIVER(cuPointerGetAttributes)(kinds.size(), kinds.data(), places.data(), address_of(pointer)));
  result.memoryType = static_cast<cudaMemoryType>(type);
  result.type = result.isManaged ? cudaMemoryTypeManaged : result.memoryType;
  return result;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate(pointer, size, [&] { return DRIVER(cuMemAlloc)(as_address(pointer), size); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  constexpr unsigned kWidestElement = 16;
  if (pitch) *pitch = 0;
  return allocate(pointer, std::min(width, height),
                  [&] { return DRIVER(cuMemAllocPitch)(as_address(pointer), pitch, width, height, kWidestElement); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  return call([&] {
    size_t rows;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows));
    pointee(pitched) = {.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, rows);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned int flags) {
  return allocate(pointer, size, [&] { return DRIVER(cuMemAllocManaged)(as_address(pointer), size, flags); });
}

cudaError_t cudaFree(void* pointer) {
  return release([&] { return DRIVER(cuMemFree)(address_of(pointer)); });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) { return cudaHostAlloc(pointer, size, cudaHostAllocDefault); }

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned int flags) {
  return allocate(pointer, size, [&] { return DRIVER(cuMemHostAlloc)(pointer, size, flags); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return release([&] { return DRIVER(cuMemFreeHost)(pointer); });
}

/// See abi::kRegisteredRangeSymbol.
extern "C" {
[[gnu::visibility("default")]] std::array<uintptr_t, 2> __cudaLockstepRegistered = {UINTPTR_MAX, 0};
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned int flags) {
  return in_context([&] {
    require_success(DRIVER(cuMemHostRegister)(pointer, size, flags));
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    auto& [start, end] = __cudaLockstepRegistered;
    start = std::min<uintptr_t>(start, address_of(pointer));
    end = std::max<uintptr_t>(end, address_of(pointer) + size);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return in_context([&] { return DRIVER(cuMemHostUnregister)(pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned int flags) {
  return in_context([&] { return DRIVER(cuMemHostGetDevicePointer)(as_address(on_device), on_host, flags); });
}

cudaError_t cudaHostGetFlags(unsigned int* flags, void* pointer) {
  return in_context([&] { return DRIVER(cuMemHostGetFlags)(flags, pointer); });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return in_context([&] { return DRIVER(cuMemGetInfo)(free_bytes, total_bytes); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return in_context([&] { pointee(attributes) = attributes_of(pointer); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] { pointee(pointer) = reinterpret_cast<void*>(registry().variable(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return call([&] { pointee(size) = registry().variable(symbol).size; });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, size, location_of(device), 0, stream);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size, cudaMemLocation location, unsigned int flags,
                                    cudaStream_t stream) {
  return in_context([&] {
    return DRIVER(cuMemPrefetchAsync)(address_of(pointer), size, std::bit_cast<CUmemLocation>(location), flags,
                                      resolve(stream));
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(pointer, size, advice, location_of(device));
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
  return in_context([&] {
    return DRIVER(cuMemAdvise)(address_of(pointer), size, static_cast<CUmem_advise>(advice),
                               std::bit_cast<CUmemLocation>(location));
  });
}

cudaError_t cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count, cudaMemLocation* locations,
                                      size_t* firsts, size_t location_count, unsigned long long flags,
                                      cudaStream_t stream) {
  return in_context([&] {
    return DRIVER(cuMemPrefetchBatchAsync)(as_address(pointers), sizes, count, same_layout<CUmemLocation>(locations),
                                           firsts, location_count, flags, resolve(stream));
  });
}

cudaError_t cudaMemRangeGetAttribute(void* data, size_t data_bytes, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t size) {
  return in_context([&] {
    return DRIVER(cuMemRangeGetAttribute)(data, data_bytes, static_cast<CUmem_range_attribute>(attribute),
                                          address_of(pointer), size);
  });
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* data_bytes, cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t size) {
  return in_context([&] {
    return DRIVER(cuMemRangeGetAttributes)(data, data_bytes, same_layout<CUmem_range_attribute>(attributes), count,
                                           address_of(pointer), size);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned int flags) {
  return in_context([&] { return DRIVER(cuStreamAttachMemAsync)(resolve(stream), address_of(pointer), size, flags); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return allocate(pointer, size, [&] { return DRIVER(cuMemAllocAsync)(as_address(pointer), size, resolve(stream)); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return allocate(pointer, size,
                  [&] { return DRIVER(cuMemAllocFromPoolAsync)(as_address(pointer), size, pool, resolve(stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return release([&] { return DRIVER(cuMemFreeAsync)(address_of(pointer), resolve(stream)); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call([&] { return DRIVER(cuMemPoolCreate)(pool, same_layout<const CUmemPoolProps>(properties)); });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call([&] { return DRIVER(cuMemPoolDestroy)(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return call([&] { return DRIVER(cuMemPoolTrimTo)(pool, bytes_to_keep); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call([&] { return DRIVER(cuMemPoolSetAttribute)(pool, static_cast<CUmemPool_attribute>(attribute), value); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call([&] { return DRIVER(cuMemPoolGetAttribute)(pool, static_cast<CUmemPool_attribute>(attribute), value); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* rights, size_t count) {
  return call([&] { return DRIVER(cuMemPoolSetAccess)(pool, same_layout<const CUmemAccessDesc>(rights), count); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return call([&] {
    return DRIVER(cuMemPoolGetAccess)(same_layout<CUmemAccess_flags>(flags), pool,
                                      same_layout<CUmemLocation>(location));
  });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
  return call([&] {
    return DRIVER(cuMemGetDefaultMemPool)(pool, same_layout<CUmemLocation>(location),
                                          static_cast<CUmemAllocationType>(type));
  });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
  return call([&] {
    return DRIVER(cuMemGetMemPool)(pool, same_layout<CUmemLocation>(location), static_cast<CUmemAllocationType>(type));
  });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t pool) {
  return call([&] {
    return DRIVER(cuMemSetMemPool)(same_layout<CUmemLocation>(location), static_cast<CUmemAllocationType>(type), pool);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { return DRIVER(cuDeviceGetDefaultMemPool)(pool, device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { return DRIVER(cuDeviceGetMemPool)(pool, device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call([&] { return DRIVER(cuDeviceSetMemPool)(device, pool); });
}
