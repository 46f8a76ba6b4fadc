// What the runtime exports for Lockstep's own cuBLAS, cuFFT and cuRAND.
#pragma once

#include <cuda_runtime_api.h>

#include "abi/library_call.h"

/// Takes the call's contents.
LOCKSTEP_API cudaError_t __cudaLockstepSubmit(cudaStream_t stream, lockstep::abi::LibraryCall* call);

/// Tells a checker, if there is one.
LOCKSTEP_API void __cudaLockstepRefused(const char* function, int status);
