// What the runtime exports for Lockstep's own libraries, and for its device of PyTorch.
#pragma once

#include <cuda_runtime_api.h>

#include "abi/library_call.h"

/// Takes the call's contents.
LOCKSTEP_API cudaError_t __cudaLockstepSubmit(cudaStream_t stream, lockstep::abi::LibraryCall* call);

/// The same for a call that uses an input as scratch space. The region is the first bytes of that.
LOCKSTEP_API cudaError_t __cudaLockstepSubmitSpoiling(cudaStream_t stream, lockstep::abi::LibraryCall* call,
                                                      const lockstep::abi::Region* spoiled);

/// Has this thread do at once what a GPU would do later on that stream, once the stream has come so far. To a tool the
/// host has not waited, and no time has passed: if one watches, the work should submit a call that declares it.
LOCKSTEP_API cudaError_t __cudaLockstepStandIn(cudaStream_t stream, const std::function<void(bool is_watched)>& work);

/// Where host code finds the bytes that one of the program's pointers names.
LOCKSTEP_API void* __cudaLockstepHostAddress(const void* pointer);

/// Waits for the device as cudaFree does.
LOCKSTEP_API cudaError_t __cudaLockstepWait();

/// Sets the thread's last error, and returns what it was.
LOCKSTEP_API cudaError_t __cudaLockstepExchangeError(cudaError_t error);

/// Tells a checker, if there is one.
LOCKSTEP_API void __cudaLockstepRefused(const char* function, int status);
