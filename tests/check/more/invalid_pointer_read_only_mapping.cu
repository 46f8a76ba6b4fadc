// expect: invalid-pointer
// flags: -lcuda
// The launch is large enough for the screen.
#include <cuda.h>
__global__ void fill(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 1; }  // BUG: PROT_READWRITE
int main() {
  cudaFree(nullptr);
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  size_t size;
  cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  CUdeviceptr start;
  CUmemGenericAllocationHandle memory;
  cuMemAddressReserve(&start, size, 0, 0, 0);
  cuMemCreate(&memory, size, &properties, 0);
  cuMemMap(start, size, 0, memory, 0);
  const CUmemAccessDesc access = {properties.location,
                                  CURED ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ};
  cuMemSetAccess(start, size, &access, 1);
  fill<<<64, 256>>>(reinterpret_cast<int*>(start));
  return cudaDeviceSynchronize() || cuMemUnmap(start, size) || cuMemRelease(memory) || cuMemAddressFree(start, size);
}
