#include "runtime/for_libraries.h"

#include "runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

cudaError_t __cudaLockstepSubmit(cudaStream_t stream, abi::LibraryCall* call) {
  return in_context([&] { return extensions().submit(stream, call); });
}

void __cudaLockstepRefused(const char* function, int status) {
  code_of<cudaError_t>([&] { extensions().library_refused(function, status); });
}
