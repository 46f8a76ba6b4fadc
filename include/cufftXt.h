/* Of cuFFT's extensions, the plans that name their types. There are no callbacks, and no plans for several devices. */
#pragma once

#include "cufft.h"

LOCKSTEP_API cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                             long long istride, long long idist, cudaDataType inputType,
                                             long long* onembed, long long ostride, long long odist,
                                             cudaDataType outputType, long long batch, size_t* workSize,
                                             cudaDataType executionType);
LOCKSTEP_API cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);
