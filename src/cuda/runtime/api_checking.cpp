// What the host code of a build for checking calls: see abi/marks.h. It may do so long before its first use of CUDA.
#include "abi/memory.h"
#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

LOCKSTEP_API void __cudaLockstepHostAccess(const void* address, size_t size, unsigned how) {
  // The program may have had that memory from the driver itself.
  if (reinterpret_cast<uintptr_t>(address) >> abi::kSpacedRangeBits == abi::kSpacedRange) driver_status();
  if (const driver::Extensions* const driver = extensions_if_started())
    driver->host_access(address, size, how, __builtin_return_address(0));
}

LOCKSTEP_API void __cudaLockstepHostSync(abi::HostSync what, const void* object) {
  if (const driver::Extensions* const driver = extensions_if_started()) driver->host_sync(what, object);
}
