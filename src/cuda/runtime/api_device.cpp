// Choosing, configuring, waiting for and resetting the device.
#include <cuda_profiler_api.h>
#include <dlfcn.h>

#include <span>

#include "cuda/backend/backend.h"
#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

/// Every GPU since Maxwell has four-byte banks, whatever is asked for.
void check_bank_size(cudaSharedMemConfig config) { require(config <= cudaSharedMemBankSizeEightByte); }

/// A primary context always maps host memory.
CUresult set_flags(int device, unsigned flags) {
  return DRIVER(cuDevicePrimaryCtxSetFlags)(device, flags & ~cudaDeviceMapHost);
}

}  // namespace

// It needs no device, and gives 0 if there is no driver.
cudaError_t cudaDriverGetVersion(int* version) {
  return call([&] {
    pointee(version) = 0;
    void* const driver = open_driver();
    return driver ? reinterpret_cast<decltype(&cuDriverGetVersion)>(dlsym(driver, "cuDriverGetVersion"))(version)
                  : CUDA_SUCCESS;
  });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return call([&] { pointee(version) = CUDART_VERSION; });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned int version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  return call([&] {
    if (flags == cudaEnableDefault && per_thread_default) flags = cudaEnablePerThreadDefaultStream;
    return DRIVER(cuGetProcAddress)(name, function, static_cast<int>(version), flags,
                                    same_layout<CUdriverProcAddressQueryResult>(status));
  });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return call([&] { pointee(count) = device_count(); });
}

cudaError_t cudaGetDevice(int* device) {
  return call([&] { pointee(device) = current_device(); });
}

cudaError_t cudaSetDevice(int device) {
  return call([&] {
    require_success(DRIVER(cuCtxSetCurrent)(primary_context(device)));
    chosen_device = device;
  });
}

cudaError_t cudaInitDevice(int device, unsigned int device_flags, unsigned int flags) {
  return call([&] {
    if (flags & cudaInitDeviceFlagsAreValid) require_success(set_flags(device, device_flags));
    primary_context(device);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id) {
  return call([&] { return DRIVER(cuDeviceGetByPCIBusId)(device, id); });
}

// The first in the list can always be had.
cudaError_t cudaSetValidDevices(int* devices, int count) {
  return call([&] {
    require(count >= 0 && count <= device_count() && (devices != nullptr || count == 0));
    for (const int device : std::span(devices, count))
      require(device >= 0 && device < device_count(), cudaErrorInvalidDevice);
    chosen_device = count == 0 ? 0 : devices[0];
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call([&] {
    require(wanted != nullptr);
    return DRIVER(cuDeviceGet)(device, 0);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call([&] { return DRIVER(cuDeviceGetAttribute)(value, static_cast<CUdevice_attribute>(attribute), device); });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return call([&] { return DRIVER(cuDeviceGetPCIBusId)(id, length, device); });
}

cudaError_t cudaSetDeviceFlags(unsigned int flags) {
  return call([&] { return set_flags(current_device(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned int* flags) {
  return call([&] {
    if (unsigned long long id = 0; DRIVER(cuCtxGetId)(nullptr, &id) == CUDA_SUCCESS)
      return DRIVER(cuCtxGetFlags)(flags);
    int is_active = 0;
    require_success(DRIVER(cuDevicePrimaryCtxGetState)(chosen_device, flags, &is_active));
    *flags |= cudaDeviceMapHost;
    return CUDA_SUCCESS;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return in_context([] { return DRIVER(cuCtxSynchronize)(); });
}

cudaError_t cudaDeviceReset() {
  return call([] {
    chosen_device = current_device();
    return DRIVER(cuDevicePrimaryCtxReset)(chosen_device);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return in_context([&] { return DRIVER(cuCtxSetLimit)(static_cast<CUlimit>(limit), value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return in_context([&] { return DRIVER(cuCtxGetLimit)(value, static_cast<CUlimit>(limit)); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return in_context([&] { return DRIVER(cuCtxSetCacheConfig)(static_cast<CUfunc_cache>(config)); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return in_context([&] { return DRIVER(cuCtxGetCacheConfig)(same_layout<CUfunc_cache>(config)); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return in_context([&] { return check_bank_size(config); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* /*kernel*/, cudaSharedMemConfig config) {
  return in_context([&] { return check_bank_size(config); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return in_context([&] { pointee(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return in_context([&] { return DRIVER(cuCtxGetStreamPriorityRange)(least, greatest); });
}

// Nothing persists in a cache here.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return in_context([] {});
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return call([&] { return DRIVER(cuDeviceCanAccessPeer)(can_access, device, peer); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags) {
  return in_context([&] { return DRIVER(cuCtxEnablePeerAccess)(primary_context(peer), flags); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return in_context([&] { return DRIVER(cuCtxDisablePeerAccess)(primary_context(peer)); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int source, int destination) {
  return call([&] {
    return DRIVER(cuDeviceGetP2PAttribute)(value, static_cast<CUdevice_P2PAttribute>(attribute), source, destination);
  });
}

// As on a GPU, these do nothing unless a profiler is attached.

cudaError_t cudaProfilerStart() {
  return in_context([] {});
}

cudaError_t cudaProfilerStop() {
  return in_context([] {});
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) { return cudaDeviceSetCacheConfig(config); }

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config) { return cudaDeviceGetCacheConfig(config); }
