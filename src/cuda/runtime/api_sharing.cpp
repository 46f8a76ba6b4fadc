// Memory, pools and events that several processes use.
#include <bit>

#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return in_context(
      [&] { return DRIVER(cuIpcGetMemHandle)(same_layout<CUipcMemHandle>(handle), address_of(pointer)); });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned int flags) {
  return in_context([&] {
    return DRIVER(cuIpcOpenMemHandle)(same_layout<CUdeviceptr>(pointer), std::bit_cast<CUipcMemHandle>(handle), flags);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return in_context([&] { return DRIVER(cuIpcCloseMemHandle)(address_of(pointer)); });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuIpcGetEventHandle)(same_layout<CUipcEventHandle>(handle), event); });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return in_context([&] { return DRIVER(cuIpcOpenEventHandle)(event, std::bit_cast<CUipcEventHandle>(handle)); });
}

cudaError_t cudaMemPoolExportToShareableHandle(void* descriptor, cudaMemPool_t pool, cudaMemAllocationHandleType type,
                                               unsigned int flags) {
  return in_context([&] {
    return DRIVER(cuMemPoolExportToShareableHandle)(descriptor, pool, static_cast<CUmemAllocationHandleType>(type),
                                                    flags);
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* descriptor,
                                                 cudaMemAllocationHandleType type, unsigned int flags) {
  return in_context([&] {
    return DRIVER(cuMemPoolImportFromShareableHandle)(pool, descriptor, static_cast<CUmemAllocationHandleType>(type),
                                                      flags);
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  return in_context(
      [&] { return DRIVER(cuMemPoolExportPointer)(same_layout<CUmemPoolPtrExportData>(data), address_of(pointer)); });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool, cudaMemPoolPtrExportData* data) {
  return in_context([&] {
    return DRIVER(cuMemPoolImportPointer)(same_layout<CUdeviceptr>(pointer), pool,
                                          same_layout<CUmemPoolPtrExportData>(data));
  });
}
