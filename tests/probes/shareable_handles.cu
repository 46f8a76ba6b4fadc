// flags: -lcuda
// Memory from cuMemCreate, and pools, that processes share through a file descriptor.
#include <cuda.h>

#include "two_processes.h"

const size_t page = 2 << 20;
const CUmemAllocationHandleType posix = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
using Handle = CUmemGenericAllocationHandle;

int* mapped(Handle handle) {
  CUdeviceptr at; cuMemAddressReserve(&at, 2 * page, 0, 0, 0);
  const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  SHOW(cuMemMap(at, 2 * page, 0, handle, 0)); cuMemSetAccess(at, 2 * page, &access, 1);
  return (int*)at;
}

void memory_owner() {
  cudaFree(nullptr);
  CUmemAllocationProp p = {}; p.type = CU_MEM_ALLOCATION_TYPE_PINNED; p.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  Handle closed, open, again; int fd = -1, supported = 9;
  VALUE(cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0), "%d", supported);
  cuMemCreate(&closed, page, &p, 0); p.requestedHandleTypes = CU_MEM_HANDLE_TYPE_WIN32; SHOW(cuMemCreate(&open, page, &p, 0)); p.requestedHandleTypes = posix; SHOW(cuMemCreate(&open, 2 * page, &p, 0));
  SHOW(cuMemExportToShareableHandle(&fd, closed, posix, 0)); SHOW(cuMemExportToShareableHandle(&fd, open, posix, 1)); SHOW(cuMemExportToShareableHandle(nullptr, open, posix, 0)); SHOW(cuMemExportToShareableHandle(&fd, open, CU_MEM_HANDLE_TYPE_NONE, 0));
  SHOW(cuMemExportToShareableHandle(&fd, open, posix, 0));
  int* own = filled(mapped(open), 5);
  SHOW(cuMemImportFromShareableHandle(&again, (void*)(size_t)fd, posix)); SHOW(word_at(mapped(again))); SHOW(cuMemRelease(open));
  tell_descriptor(fd); close(fd); hear<char>();
  SHOW(word_at(own));
}
void memory_guest() {
  cudaFree(nullptr);
  const int fd = hear_descriptor();
  Handle handle; CUmemAllocationProp p = {};
  SHOW(cuMemImportFromShareableHandle(&handle, (void*)(size_t)channel, posix)); SHOW(cuMemImportFromShareableHandle(&handle, (void*)999, posix)); SHOW(cuMemImportFromShareableHandle(&handle, (void*)(size_t)fd, CU_MEM_HANDLE_TYPE_NONE));
  SHOW(cuMemImportFromShareableHandle(&handle, (void*)(size_t)fd, posix)); close(fd);
  VALUE(cuMemGetAllocationPropertiesFromHandle(&p, handle), "%d %d %d %d", p.type, p.requestedHandleTypes, p.location.type, p.location.id);
  int* shared = mapped(handle);
  add<<<1, 1>>>(shared, 10); SHOW(word_at(shared));
  tell('.');
}

const cudaMemAllocationHandleType file = cudaMemHandleTypePosixFileDescriptor;
void pool_owner() {
  cudaMemPool_t plain, pool; cudaDeviceGetDefaultMemPool(&plain, 0);
  cudaMemPoolProps p = {}; p.allocType = cudaMemAllocationTypePinned; p.location.type = cudaMemLocationTypeDevice; p.handleTypes = file;
  int fd = -1, types = 0, *early, *late, *other; cudaMemPoolPtrExportData first, second;
  VALUE(cudaDeviceGetAttribute(&types, cudaDevAttrMemoryPoolSupportedHandleTypes, 0), "%d", types & 7);
  SHOW(cudaMemPoolCreate(&pool, &p)); cudaMallocAsync(&early, 100, pool, 0); filled(early, 1);
  SHOW(cudaMemPoolExportPointer(&first, early)); SHOW(cudaMemPoolExportToShareableHandle(&fd, plain, file, 0)); SHOW(cudaMemPoolExportToShareableHandle(&fd, pool, file, 1)); SHOW(cudaMemPoolExportToShareableHandle(&fd, pool, file, 0));
  cudaMallocAsync(&late, 3 << 20, pool, 0); filled(late, 2);
  cudaMallocAsync(&other, 64, 0); SHOW(cudaMemPoolExportPointer(&first, other)); cudaMalloc(&other, 64); SHOW(cudaMemPoolExportPointer(&first, other)); SHOW(cudaMemPoolExportPointer(nullptr, early));
  SHOW(cudaMemPoolExportPointer(&first, early)); SHOW(cudaMemPoolExportPointer(&second, late));
  tell_descriptor(fd); tell(first); tell(second); hear<char>();
  SHOW(word_at(early)); SHOW(word_at(late)); SHOW(cudaFreeAsync(early, 0)); SHOW(cudaFreeAsync(late, 0)); SHOW(cudaMemPoolDestroy(pool));
}
void pool_guest() {
  cudaFree(nullptr);
  const int fd = hear_descriptor();
  auto first = hear<cudaMemPoolPtrExportData>(), second = hear<cudaMemPoolPtrExportData>();
  cudaMemPool_t pool, plain; cudaDeviceGetDefaultMemPool(&plain, 0);
  int *early, *late, *own; cudaMemAccessFlags rights; cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolImportFromShareableHandle(&pool, (void*)(size_t)channel, file, 0)); SHOW(cudaMemPoolImportFromShareableHandle(&pool, (void*)(size_t)fd, file, 1)); SHOW(cudaMemPoolImportFromShareableHandle(&pool, (void*)(size_t)fd, file, 0)); close(fd);
  VALUE(cudaMemPoolGetAccess(&rights, pool, &access.location), "%d", rights); SHOW(cudaMemPoolSetAccess(pool, &access, 1)); SHOW(cudaMallocAsync(&own, 64, pool, 0)); SHOW(cudaDeviceSetMemPool(0, pool)); cudaDeviceSetMemPool(0, plain);
  SHOW(cudaMemPoolImportPointer((void**)&early, plain, &first)); SHOW(cudaMemPoolImportPointer((void**)&early, pool, &first)); SHOW(cudaMemPoolImportPointer((void**)&late, pool, &second));
  add<<<1, 1>>>(early, 10); add<<<1, 1>>>(late, 20); SHOW(word_at(early)); SHOW(word_at(late)); SHOW(cudaFreeAsync(early, 0)); SHOW(cudaFree(late)); SHOW(cudaDeviceSynchronize()); SHOW(cudaMemPoolDestroy(pool));
  tell('.');
}

void memory() { in_two_processes(memory_owner, memory_guest); }
void pools() { in_two_processes(pool_owner, pool_guest); }

int main() { SECTION(memory); SECTION(pools); }
