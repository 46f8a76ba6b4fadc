// flags: -lcuda
// Reserving addresses, and mapping memory there: arguments, aliases, access rights, lifetimes and faults.
#include <cuda.h>

#include "in_child.h"

#define SHOW(...) printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))
#define VALUE(call, ...) (printf("%s: %d", #call, (int)(call)), printf(", " __VA_ARGS__), puts(""))

const size_t page = 2 << 20;
const CUmemLocation here = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
using Handle = CUmemGenericAllocationHandle;

__global__ void store(unsigned* to, unsigned value) { *to = value; }
__global__ void load(unsigned* to, const unsigned* from) { *to = *from; }
__global__ void count_up(unsigned* to) { to[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x; }

CUmemAllocationProp on(CUmemLocation location, CUmemAllocationType type = CU_MEM_ALLOCATION_TYPE_PINNED) {
  CUmemAllocationProp properties = {};
  properties.type = type;
  properties.location = location;
  return properties;
}
CUresult create(Handle* handle, size_t bytes, CUmemAllocationProp properties = on(here), int flags = 0) { return cuMemCreate(handle, bytes, &properties, flags); }
CUresult allow(CUdeviceptr at, size_t bytes, int flags = 3, CUmemLocation who = here) {
  const CUmemAccessDesc access = {who, (CUmemAccess_flags)flags};
  return cuMemSetAccess(at, bytes, &access, 1);
}
unsigned word(CUdeviceptr at) {
  unsigned value = 0;
  const CUresult status = cuMemcpyDtoH(&value, at, 4);
  return status ? 1000000 + status : value;
}
// Four pages of addresses, of which the second is mapped.
CUdeviceptr mapped(int flags) {
  cudaFree(nullptr);
  CUdeviceptr base;
  Handle handle;
  cuMemAddressReserve(&base, 4 * page, 0, 0, 0);
  create(&handle, page);
  cuMemMap(base + page, page, 0, handle, 0);
  if (flags) allow(base + page, page, flags);
  return base + page;
}

int main() {
  in_child("a store before access is given", [] { store<<<1, 1>>>((unsigned*)mapped(0), 1), print_end(); });
  in_child("a store to read-only memory", [] { store<<<1, 1>>>((unsigned*)mapped(1), 1), print_end(); });
  in_child("a load from read-only memory", [] { load<<<1, 1>>>(on_device<unsigned>(), (unsigned*)mapped(1)), print_end(); });
  in_child("a store to the last word", [] { store<<<1, 1>>>((unsigned*)(mapped(3) + page - 4), 1), print_end(); });
  in_child("a store just past the mapping", [] { store<<<1, 1>>>((unsigned*)(mapped(3) + page), 1), print_end(); });
  in_child("a load just before the mapping", [] { load<<<1, 1>>>(on_device<unsigned>(), (unsigned*)(mapped(3) - 4)), print_end(); });
  in_child("a store after unmapping", [] { CUdeviceptr p = mapped(3); cuMemUnmap(p, page); store<<<1, 1>>>((unsigned*)p, 1), print_end(); });
  in_child("a store after access is taken away", [] { CUdeviceptr p = mapped(3); allow(p, page, 0); store<<<1, 1>>>((unsigned*)p, 1), print_end(); });
  in_child("a fill of read-only memory", [] { printf("%d ", cuMemsetD32(mapped(1), 1, 1)), print_end(); });
  in_child("a copy to read-only memory", [] { int one = 1; printf("%d ", cuMemcpyHtoD(mapped(1), &one, 4)), print_end(); });
  in_child("a copy before access is given", [] { printf("%u ", word(mapped(0))), print_end(); });
  in_child("with no context", [] { CUdeviceptr p; Handle h; printf("%d ", cuMemAddressReserve(&p, page, 0, 0, 0)); cuInit(0); printf("%d ", cuMemAddressReserve(&p, page, 0, 0, 0)); printf("%d ", create(&h, page)); printf("%d ", cuMemMap(p, page, 0, h, 0)); printf("%d", allow(p, page)); });
  in_child("after a reset", [] { CUdeviceptr p = mapped(3); cuMemsetD32(p, 7, 1); cuCtxSynchronize(); cudaDeviceReset(); cudaFree(nullptr); printf("%u", word(p)); });

  cudaFree(nullptr);
  size_t bytes = 0;
  CUmemAllocationProp properties = on(here);
  VALUE(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM), "%zu", bytes);
  VALUE(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED), "%zu", bytes);
  SHOW(cuMemGetAllocationGranularity(&bytes, &properties, (CUmemAllocationGranularity_flags)2));
  SHOW(cuMemGetAllocationGranularity(nullptr, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  SHOW(cuMemGetAllocationGranularity(&bytes, nullptr, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  properties = on({CU_MEM_LOCATION_TYPE_DEVICE, 9});
  SHOW(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  properties = {};
  SHOW(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));

  CUdeviceptr base = 0, other = 0, start = 0;
  SHOW(cuMemAddressReserve(&other, 0, 0, 0, 0));
  SHOW(cuMemAddressReserve(&other, 100, 0, 0, 0));
  SHOW(cuMemAddressReserve(&other, 4096, 0, 0, 0));
  SHOW(cuMemAddressReserve(&other, page, 3, 0, 0));
  SHOW(cuMemAddressReserve(&other, page, 0, 0, 1));
  SHOW(cuMemAddressReserve(&other, page, 0, 100, 0));
  SHOW(cuMemAddressReserve(nullptr, page, 0, 0, 0));
  SHOW(cuMemAddressReserve(&other, 1ull << 60, 0, 0, 0));
  VALUE(cuMemAddressReserve(&other, page, 1 << 30, 0, 0), "%llu", other % (1 << 30));
  VALUE(cuMemAddressReserve(&other, 1ull << 37, 0, 0, 0), "%llu", other % page);
  SHOW(cuMemAddressFree(other, page));
  SHOW(cuMemAddressFree(other + page, (1ull << 37) - page));
  SHOW(cuMemAddressFree(other, 1ull << 37));
  SHOW(cuMemAddressFree(other, 1ull << 37));
  SHOW(cuMemAddressFree(0, 0));

  Handle one = 0, two = 0, spare = 0;
  SHOW(create(&spare, 0));
  SHOW(create(&spare, 4096));
  SHOW(create(&spare, page, on(here), 1));
  SHOW(create(&spare, page, on(here, CU_MEM_ALLOCATION_TYPE_INVALID)));
  SHOW(create(&spare, page, on({CU_MEM_LOCATION_TYPE_DEVICE, 9})));
  SHOW(create(&spare, page, on({CU_MEM_LOCATION_TYPE_INVALID, 0})));
  SHOW(create(&spare, 1ull << 42));
  SHOW(create(nullptr, page));
  SHOW(cuMemCreate(&spare, page, nullptr, 0));
  SHOW(create(&one, page));
  SHOW(create(&two, 2 * page));
  VALUE(cuMemGetAllocationPropertiesFromHandle(&properties, two), "%d %d %d", properties.type, properties.location.type, properties.requestedHandleTypes);

  cuMemAddressReserve(&base, 8 * page, 0, 0, 0);
  cuMemAlloc(&other, 4 * page);
  SHOW(cuMemMap(other, page, 0, one, 0));
  SHOW(cuMemMap(base + 4096, page, 0, one, 0));
  SHOW(cuMemMap(base, 0, 0, one, 0));
  SHOW(cuMemMap(base, 4096, 0, one, 0));
  SHOW(cuMemMap(base, 2 * page, 0, one, 0));
  SHOW(cuMemMap(base, page, 0, two, 0));
  SHOW(cuMemMap(base, page, page, two, 0));
  SHOW(cuMemMap(base, page, 0, one, 1));
  SHOW(cuMemMap(base, page, 0, 0, 0));
  SHOW(cuMemMap(base + 7 * page, 2 * page, 0, two, 0));
  cuMemAddressReserve(&base, 8 * page, 0, 0, 0);
  SHOW(allow(base, page));
  SHOW(cuMemUnmap(base, page));
  SHOW(word(base));
  SHOW(cuMemMap(base, page, 0, one, 0));
  SHOW(cuMemMap(base, page, 0, one, 0));
  SHOW(cuMemMap(base + page, 2 * page, 0, two, 0));
  SHOW(cuMemMap(base + 4 * page, page, 0, one, 0));
  unsigned long long rights = 9;
  VALUE(cuMemGetAccess(&rights, &here, base), "%llu", rights);
  SHOW(allow(base, 0));
  SHOW(allow(base, 4096));
  SHOW(allow(base, page, 2));
  SHOW(allow(base, page, 3, {CU_MEM_LOCATION_TYPE_DEVICE, 9}));
  SHOW(allow(base, page, 3, {CU_MEM_LOCATION_TYPE_HOST, 0}));
  SHOW(allow(base + page, page));
  SHOW(allow(base, 5 * page));
  SHOW(cuMemSetAccess(base, page, nullptr, 0));
  SHOW(allow(other, page));
  SHOW(allow(base, 3 * page));
  SHOW(allow(base + 4 * page, page));
  VALUE(cuMemGetAccess(&rights, &here, base + page), "%llu", rights);
  SHOW(cuMemGetAccess(&rights, &here, base + 3 * page));
  SHOW(cuMemGetAccess(&rights, &here, other));

  count_up<<<3 * page / 1024, 256>>>((unsigned*)base);
  SHOW(word(base + 3 * page - 4));
  SHOW(word(base + 4 * page + 40));
  unsigned across[2] = {};
  VALUE(cudaMemcpy(across, (void*)(base + page - 4), 8, cudaMemcpyDefault), "%u %u", across[0], across[1]);
  VALUE(cudaMemset((void*)(base + page - 4), 1, 8), "%x", word(base + page));
  SHOW(cuMemcpyDtoH(across, base + 3 * page - 4, 8));
  SHOW(cuMemsetD32(base + 3 * page - 4, 0, 2));
  VALUE(cuMemGetAddressRange(&start, &bytes, base + 2 * page), "%llu %zu", (start - base) / page, bytes / page);
  cudaPointerAttributes attributes;
  VALUE(cudaPointerGetAttributes(&attributes, (void*)(base + 8)), "%d %d", attributes.type, attributes.device);
  VALUE(cudaPointerGetAttributes(&attributes, (void*)(base + 3 * page)), "%d", attributes.type);
  SHOW(cuMemFree(base + 5 * page));
  VALUE(cuMemRetainAllocationHandle(&spare, (void*)(base + 2 * page + 8)), "%d", spare == two);
  SHOW(cuMemRetainAllocationHandle(&spare, (void*)other));
  SHOW(cuMemRelease(two));
  SHOW(cuMemRelease(two));
  SHOW(cuMemRelease(0));
  SHOW(word(base + 3 * page - 4));
  SHOW(cuMemAddressFree(base, 8 * page));
  SHOW(cuMemUnmap(base + page, page));
  SHOW(cuMemUnmap(base, 0));
  SHOW(cuMemUnmap(other, 4 * page));
  SHOW(cuMemUnmap(base, 3 * page));
  SHOW(word(base + 4 * page + 40));
  SHOW(cuMemUnmap(base, 8 * page));
  SHOW(cuMemMap(base + 6 * page, page, 0, one, 0));
  SHOW(allow(base + 6 * page, page));
  SHOW(word(base + 6 * page + 40));
  SHOW(cuMemFree(base + 6 * page));
  SHOW(word(base + 6 * page + 40));
}
