// Included first by Thrust, CUB and libcu++: see src/toolchain/install_cccl.sh.
#pragma once

// `lockstep nvcc` then tries again with that standard.
#if defined(__CUDA__) && __cplusplus < 201703L
#error "Thrust, CUB and libcu++ need C++17"
#endif

// Under clang they read CUDA_VERSION.
#include "../cuda.h"

// They would need formats that the device lacks.
#define CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVTX

// Under -rdc their algorithms would launch kernels from kernels, with more of the device runtime than there is.
#ifndef CCCL_DISABLE_CDP
#define CCCL_DISABLE_CDP
#endif
