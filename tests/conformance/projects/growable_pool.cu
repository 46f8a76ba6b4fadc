// flags: -lcuda
// A pool that asks whether the device has virtual memory, and then maps some.
#include <cuda.h>
#include <cstdio>

int main() {
  cudaFree(nullptr);
  int supported = 0;
  cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0);
  CUdeviceptr base = 0;
  if (supported) {
    CUmemAllocationProp where{};
    where.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    where.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    size_t page = 0;
    cuMemGetAllocationGranularity(&page, &where, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    CUmemGenericAllocationHandle backing;
    cuMemAddressReserve(&base, 4 * page, 0, 0, 0);
    cuMemCreate(&backing, page, &where, 0);
    cuMemMap(base, page, 0, backing, 0);
    CUmemAccessDesc rights{where.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    cuMemSetAccess(base, page, &rights, 1);
  } else {
    cuMemAlloc(&base, 4);
  }
  unsigned word = 0;
  cuMemsetD32(base, 42, 1);
  cuMemcpyDtoH(&word, base, 4);
  printf("%u\n", word);
}
