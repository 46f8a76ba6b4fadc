/* Names for the runtime's objects, for a profiler. See nvToolsExt.h. */
#pragma once

#include "../driver_types.h"
#include "nvToolsExt.h"

__LOCKSTEP_NVTX_TEXT(void, 0, nvtxNameCudaDevice, int device __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX_TEXT(void, 0, nvtxNameCudaStream, cudaStream_t stream __LOCKSTEP_UNUSED)
__LOCKSTEP_NVTX_TEXT(void, 0, nvtxNameCudaEvent, cudaEvent_t event __LOCKSTEP_UNUSED)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
