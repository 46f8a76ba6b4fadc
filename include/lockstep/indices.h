// threadIdx, blockIdx, blockDim, gridDim and warpSize. The plugin gives them their values.
#pragma once

#include "../vector_types.h"

extern __device__ const uint3 threadIdx, blockIdx;
extern __device__ const dim3 blockDim, gridDim;

#ifdef __CUDA_ARCH__
// As under nvcc it is no constant expression, which lets `1 << warpSize` be 0.
extern __device__ const int warpSize;
#else
__device__ constexpr int warpSize = 32;
#endif
