#include "cuda/runtime/for_libraries.h"

#include <utility>

#include "abi/zones.h"
#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

cudaError_t __cudaLockstepSubmit(cudaStream_t stream, abi::LibraryCall* call) {
  return __cudaLockstepSubmitSpoiling(stream, call, nullptr);
}

cudaError_t __cudaLockstepSubmitSpoiling(cudaStream_t stream, abi::LibraryCall* call, const abi::Region* spoiled) {
  return in_context([&] { return extensions().submit(stream, call, spoiled); });
}

cudaError_t __cudaLockstepStandIn(cudaStream_t stream, const std::function<void(bool is_watched)>& work) {
  return in_context([&] { return extensions().stand_in(stream, work); });
}

void* __cudaLockstepHostAddress(const void* pointer) { return abi::backing(const_cast<void*>(pointer)); }

cudaError_t __cudaLockstepWait() {
  // It does not go through `call`, as a fault that it meets is for the program's own next call to report.
  return code_of<cudaError_t>([] {
    current_context();
    return extensions().wait_for_device();
  });
}

cudaError_t __cudaLockstepExchangeError(cudaError_t error) { return std::exchange(last_error, error); }

void __cudaLockstepRefused(const char* function, int status) {
  code_of<cudaError_t>([&] { extensions().library_refused(function, status); });
}
