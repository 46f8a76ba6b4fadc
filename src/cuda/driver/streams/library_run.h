#pragma once

#include <cuda.h>

#include "abi/library_call.h"
#include "cuda/observer/device_observer.h"

namespace lockstep::driver {

/// Memory that is not the device's is a fault, as in a kernel. With a submission, the observer is told instead.
CUresult run_library_call(const abi::LibraryCall& call, const observe::Submission* submission);

}  // namespace lockstep::driver
